"""What is remembered about a person that bears on a run. Whatever goes wrong, the run goes on without it."""

import asyncio
import logging
import string
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.conf import settings

from connectors.notes.recall import best_notes
from core import loop, redaction
from core.db.threads import in_thread
from core.jsontext import JsonObject
from core.models import Person
from core.token_estimate import approx_tokens
from memory import frame, policy, remarks, scrubbing
from memory.frame import Framed, Remark
from memory.honcho import representation
from memory.honcho.errors import HonchoError
from memory.models import MemorySettings, Provider
from memory.participants import Agent
from memory.patience import Patience

# Honcho silently ignores a query of over 8,192 tokens, and a character can take four.
PROMPT_CHARACTERS = 1500
MOST_NOTES = 20
STILL_LOADING = "Doorkeep was still loading its credential scanner, and recalls nothing without it."

_KEY_CHARACTERS = string.ascii_letters + string.digits + string.punctuation
_patience: defaultdict[str, Patience] = defaultdict(Patience)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    """A preview has no agent."""

    agent: Agent | None
    person: Person
    prompt: str
    mode: str
    thread_id: str = ""
    work_item: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Recalled:
    """`text` is the bundle's `long_term_memory`, or empty. `event` is a type and data for the run's events."""

    text: str
    event: tuple[str, JsonObject]


async def recall(question: Question) -> Recalled:
    started, config, framed, error = time.monotonic(), None, Framed(), ""
    try:
        if config := await policy.for_run(question.agent, question.person):
            async with asyncio.timeout(settings.RECALL_SECONDS):
                framed = await _recall(config, question)
    except HonchoError as failure:
        error = str(failure)
    except TimeoutError:
        error = "The provider did not answer in time." if redaction.is_warm() else STILL_LOADING
    except Exception as failure:
        # Only its kind is logged, since an exception's own words may quote what was recalled.
        logger.error("Recall failed with %s", type(failure).__name__)
        error = "Doorkeep could not read the memory."
    data = {
        "provider": str(config.provider if config else Provider.DISABLED),
        "status": "unavailable" if error else "recalled" if framed.text else "empty" if config else "disabled",
        "characters": len(framed.text),
        "approxTokens": approx_tokens(framed.text),
        "truncated": framed.is_truncated,
        "durationMs": round((time.monotonic() - started) * 1000, 1),
    }
    event = ("memory_recall_failed", data | {"error": error}) if error else ("memory_recall_completed", data)
    return Recalled(framed.text, event)


def preview(person: Person, prompt: str) -> Recalled:
    """What a new chat thread that began with this prompt would be given."""
    return loop.run(recall(Question(None, person, prompt, "chat")))


async def _recall(config: MemorySettings, question: Question) -> Framed:
    facts, recent = await asyncio.gather(
        _from_honcho(config, question) if config.uses_honcho else _from_notes(config, question),
        in_thread(_recent_remarks, question),
    )
    return frame.build(facts, recent, config.max_context_tokens)


async def _from_honcho(config: MemorySettings, question: Question) -> list[str]:
    query = await asyncio.to_thread(_query, config, question)
    found = await _patience[config.target].wait_for(representation.fetch(config, question.person.pk, query))
    entries = await asyncio.to_thread(scrubbing.scrub_facts, representation.entries_in(found), config)
    return representation.facts_in("\n".join(entries))


async def _from_notes(config: MemorySettings, question: Question) -> list[str]:
    notes = await in_thread(
        best_notes, question.person.pk, f"{question.prompt} {_work_item(question)}", limit=MOST_NOTES
    )
    dated = [f"[{note.created_at:%Y-%m-%d}] {note.text}" for note in notes]
    return await asyncio.to_thread(scrubbing.scrub_facts, dated, config)


def _recent_remarks(question: Question) -> list[Remark]:
    recent = remarks.from_other_threads(question.person.pk, question.thread_id)
    return remarks.by_importance(recent, question.prompt[:PROMPT_CHARACTERS])


def _query(config: MemorySettings, question: Question) -> str:
    prompt = question.prompt.strip()
    if len(prompt) > PROMPT_CHARACTERS:
        # A key that the cut goes through would no longer be recognised, so the last word goes too.
        prompt = prompt[:PROMPT_CHARACTERS].rstrip(_KEY_CHARACTERS)
    parts = [prompt]
    if agent := question.agent:
        parts.append(f"Agent: {agent.name}" + (f", {agent.role}" if agent.role else ""))
    parts.append(f"Mode: {question.mode}")
    if work_item := _work_item(question):
        parts.append(f"Work item: {work_item}")
    return scrubbing.scrub("\n".join(parts), config)


def _work_item(question: Question) -> str:
    return " ".join(filter(None, (question.work_item or {}).values()))
