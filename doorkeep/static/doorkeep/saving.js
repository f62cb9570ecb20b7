// Sending forms. Nothing is sent twice, a failure never looks like a success, and no failure costs a draft.

const toasts = document.getElementById("toasts");

function showError(...parts) {
  const toast = Object.assign(document.createElement("p"), { className: "toast error" });
  toast.append(...parts);
  toasts.replaceChildren(toast);
}

function hasDraft() {
  const fields = document.querySelectorAll("textarea, input:not([type=checkbox], [type=radio], [type=search])");
  return [...fields].some((field) => field.value !== field.defaultValue);
}

// Reloading leads through the sign-in and back here. A page with a draft stays, and signs in beside itself.
function askToSignIn() {
  if (!hasDraft()) return location.reload();
  if (toasts.querySelector("a")) return;
  const link = Object.assign(document.createElement("a"), { href: "/", target: "_blank", textContent: "Sign in again" });
  showError("You are signed out. ", link, " in a new tab, then come back: what you typed is still here.");
}

// Signing in replaces the token that forms carry, so a page that was open before must get the new one.
async function renewCsrfToken() {
  const page = await fetch("/sign-in/").then((reply) => reply.text(), () => "");
  const csrf = page.match(/data-csrf="(\w+)"/)?.[1];
  if (!csrf) return;
  for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = csrf;
  document.body.dataset.csrf = csrf;
}

// Controls that save as they change: one checkbox, or those of a form with data-reset-on-failure.
function settleSwitches(sender, isSaved) {
  const inForm = "resetOnFailure" in sender.dataset ? sender.querySelectorAll("input") : [];
  for (const input of sender.matches("[type=checkbox]") ? [sender] : inForm) {
    if (isSaved) input.defaultChecked = input.checked;
    else input.checked = input.defaultChecked;
  }
}

document.addEventListener("click", (event) => {
  const isSecondClick = event.detail > 1;
  if (isSecondClick && event.target.closest("form button")) event.preventDefault();
  event.target.closest(".toast")?.remove();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = document.body.dataset.csrf;
  if (detail.verb === "post") toasts.querySelector(".error")?.remove();
});

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.requestConfig?.verb === "post") detail.elt.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
});

document.addEventListener("htmx:afterRequest", async ({ detail: { elt, requestConfig, successful, xhr } }) => {
  const isSave = requestConfig.verb === "post" && !xhr.getResponseHeader("HX-Redirect");
  if (isSave) settleSwitches(elt, successful);
  if (xhr.status === 401) return askToSignIn();
  if (successful) toasts.querySelector(".toast:has(a)")?.remove();
  if (!isSave || successful) return;
  if (xhr.status === 403) await renewCsrfToken();
  const isExplained = xhr.getResponseHeader("Content-Type") === "application/json";
  showError(`Not saved. ${isExplained ? JSON.parse(xhr.responseText).detail : "Doorkeep did not answer. Try again."}`);
});

addEventListener("focus", () => hasDraft() && renewCsrfToken());
