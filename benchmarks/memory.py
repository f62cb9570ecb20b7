"""What recall adds to Honcho's own time, and how many requests a run costs. Honcho is the tests' stand-in.

Run `python -m benchmarks.memory`. Recall's time is the `durationMs` of each run's event, and Honcho's own is that of
the same request sent directly, in turns with the runs.
"""

import itertools
import statistics
import tempfile
import time
from collections import Counter

import httpx

from tests.harness.install import Install
from tests.memory.scene import Scene
from tests.standins.honcho import Honcho
from tests.standins.http_agent import HttpAgent

ROUNDS = 100
TARGET_MS = 10
PROMPT = "Draft the price list for the new customer, and say which of the quotes from last week are still open."
# The older facts match the prompt and the newer ones don't, so that both halves of a recall are full.
FACTS = (
    "The person wants quote {} in the customer's price list given in euros, with tax shown on a line of its own.",
    "Keeps shipping path {} as a fallback, reviews its access rules monthly, prefers short written updates.",
)
REMARK = "For report {}, use whole numbers and put the total first."

_numbers = itertools.count()


def report_requests(memory: Scene) -> None:
    thread = {}
    for label in ("A new thread", "Its next run"):
        memory.honcho.requests.clear()
        thread = {"threadId": memory.say(PROMPT, **thread)["threadId"]}
        counts = Counter(path.endswith("/representation") for _, path, _ in memory.honcho.requests)
        print(f"{label}: {counts[True]} to recall, {counts[False]} to record")


def report_time(memory: Scene, direct: httpx.Client, budget: int, *, is_first: bool) -> None:
    """Only the first recall of a fact scans it for credentials. For that, each round replaces them all."""
    memory.configure(maxContextTokens=budget)
    recall_ms, own_ms = [], []
    for _ in range(ROUNDS):
        if is_first:
            teach_new_facts(memory)
        event = memory.events(memory.chat(PROMPT, mode="task"))["memory_recall_completed"]
        recall_ms.append(event["durationMs"])
        _, path, body = memory.honcho.requests[-1]
        started = time.perf_counter()
        reply = direct.post(path, json=body).raise_for_status()
        own_ms.append(1000 * (time.perf_counter() - started))
    recall, own = statistics.median(recall_ms), statistics.median(own_ms)
    lines = reply.json()["representation"].splitlines()
    facts = f"{sum(line.startswith('[') for line in lines)} {'new' if is_first else 'seen'}"
    sizes = f"{budget:6,}{facts:>10}{event['approxTokens']:10,}"
    print(f"{sizes}{own:9.1f} ms{recall:7.1f} ms{recall - own:6.1f} ms", flush=True)


def teach_new_facts(memory: Scene) -> None:
    memory.workspace.conclusions.clear()
    memory.teach(*(fact.format(next(_numbers)) for fact in FACTS for _ in range(100)))


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Install(home) as install, Honcho() as honcho, HttpAgent() as remote:
        memory = Scene(install, honcho, remote)
        report_requests(memory)
        teach_new_facts(memory)
        for number in range(10):
            memory.say(REMARK.format(number))
        print(f"\nMedians of {ROUNDS} runs, with 200 facts and 12 recent remarks. The target is {TARGET_MS} ms added.")
        print(f"{'Budget':>6}{'Facts':>10}{'Recalled':>10}{'Honcho':>12}{'Recall':>10}{'Added':>9}")
        with httpx.Client(base_url=honcho.url, headers={"Authorization": f"Bearer {honcho.admin_key}"}) as direct:
            for budget, is_first in itertools.product((200, 900, 4000), (False, True)):
                report_time(memory, direct, budget, is_first=is_first)


if __name__ == "__main__":
    main()
