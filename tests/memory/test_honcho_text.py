"""Reading what Honcho recalls, and splitting what it is sent."""

import pytest

from memory.honcho import messages
from memory.honcho.representation import entries_in, facts_in


def test_sections_take_turns_and_the_newest_fact_leads_each():
    representation = (
        "## Explicit Observations\n\n[2026-01-01 10:00:00] Old.\n[2026-03-01 10:00:00] New.\n\n"
        "## Deductive Observations\n\n[2026-02-01 10:00:00] So.\n   Premises:\n   - Old.\n\n\n"
        "## Contradictions\n\n **CONTRADICTION**: Both.\n"
    )
    assert facts_in(representation) == [
        "[2026-03-01] New.",
        "[2026-02-01] So.\n   Premises:\n   - Old.",
        "**CONTRADICTION**: Both.",
        "[2026-01-01] Old.",
    ]


@pytest.mark.parametrize("piece", ["word ", "a line\n", "価"])
def test_long_text_splits_into_parts_that_join_up_again(piece):
    text = piece * 60_000
    parts = messages.split(text)
    assert "".join(parts) == text
    assert all(0 < len(part) <= messages.LONGEST and part.endswith(piece) for part in parts)


def test_the_lines_of_one_fact_are_scanned_together():
    entries = [
        "## Explicit Observations\n",
        "[2026-03-01 10:00:00] Pasted this:\npassword:\n  Zq9x7Lk2Vb",
        "[2026-03-02 10:00:00] Drinks tea.\n",
        "## Contradictions\n\n**CONTRADICTION**: Tea and coffee.",
    ]
    assert entries_in("\n".join(entries)) == entries
