// Small behaviours that any page can ask for with a data- attribute.

// data-shown-when="name=value" follows another control of the same form.
function showDependentParts() {
  for (const part of document.querySelectorAll("[data-shown-when]")) {
    const [name, values] = part.dataset.shownWhen.split("=");
    part.hidden = !values.split(",").includes(part.closest("form").elements[name].value);
  }
}

// data-limit counts as the server does: characters, not UTF-16 units, with a line break as one.
function countCharacters(textarea) {
  let counter = textarea.nextElementSibling;
  if (!counter?.matches(".counter")) {
    counter = Object.assign(document.createElement("small"), { className: "counter" });
    textarea.after(counter);
  }
  const [count, limit] = [[...textarea.value.trim()].length, Number(textarea.dataset.limit)];
  counter.textContent = `${count.toLocaleString("en")} / ${limit.toLocaleString("en")}`;
  counter.classList.toggle("over", count > limit);
}

// data-narrows hides the choices after it that lack the typed text. A hidden one that is ticked is still sent.
function narrow(search) {
  const wanted = search.value.trim().toLowerCase();
  for (const choice of search.nextElementSibling.children) choice.hidden = !choice.textContent.toLowerCase().includes(wanted);
}

function countDown() {
  for (const clock of document.querySelectorAll("[data-seconds-left]")) {
    clock.endsAt ??= Date.now() + clock.dataset.secondsLeft * 1000;
    const seconds = Math.round((clock.endsAt - Date.now()) / 1000);
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    const left = hours ? `${hours} h ${minutes} min` : minutes ? `${minutes} min` : `${seconds} s`;
    clock.textContent = seconds > 0 ? `${left} left` : "Expired";
  }
}

async function copy(button) {
  const source = button.previousElementSibling;
  const label = button.querySelector("span");
  getSelection().selectAllChildren(source);
  // Browsers offer the clipboard only on HTTPS and localhost. Elsewhere the text is left selected.
  await navigator.clipboard?.writeText(source.textContent);
  label.textContent = navigator.clipboard ? "Copied" : "Selected";
  setTimeout(() => (label.textContent = "Copy"), 1500);
}

document.addEventListener("htmx:load", () => {
  showDependentParts();
  countDown();
  document.querySelectorAll("[data-limit]").forEach(countCharacters);
});
setInterval(countDown, 1000);

document.addEventListener("change", showDependentParts);
document.addEventListener("input", ({ target }) => {
  if (target.dataset.limit) countCharacters(target);
  if ("narrows" in target.dataset) narrow(target);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && "narrows" in event.target.dataset) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button && "copy" in button.dataset) copy(button);
  if (button?.dataset.fill) {
    const field = document.getElementById(button.dataset.fill);
    field.value = button.dataset.with;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  }
});
