"""The demo's scripted agent, when a visitor changes what it may do."""

import pytest

from doorkeep.demo import agent

FOUND = 'Note: a person edited this call.\n{"memories":[{"id":"1","text":"Tea."}]}'


@pytest.mark.parametrize(
    ("action", "status", "text", "says"),
    [
        ("remember", "succeeded", "{}", "I saved that."),
        ("remember", "denied", "No.", "I could not save that: my request ended as denied."),
        ("search_memories", "succeeded", FOUND, "Tea."),
        ("forget", "succeeded", "{}", "The note is deleted."),
    ],
)
def test_it_reports_the_action_that_was_decided(action, status, text, says):
    outcome = {"action": action, "status": status, "result": {"content": [{"type": "text", "text": text}]}}
    assert agent.reply_to({"context": {"outcomes": [outcome]}}) == says
