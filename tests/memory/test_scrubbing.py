import secrets

from core import redaction
from memory import scrubbing
from memory.models import MemorySettings


def test_a_fact_is_scanned_once_but_a_credential_is_removed_every_time(monkeypatch):
    harmless, password = f"Works on ticket {secrets.randbelow(10**9)}.", f"Zq9{secrets.token_hex(6)}"
    facts = [harmless, f"Said that my password is {password}"]
    expected = [harmless, "Said that my password is [REDACTED]"]
    assert scrubbing.scrub_facts(facts, MemorySettings()) == expected

    scanned, find = [], redaction.find_credential
    monkeypatch.setattr(redaction, "find_credential", lambda text: scanned.append(text) or find(text))
    assert scrubbing.scrub_facts(facts, MemorySettings()) == expected
    assert scanned == facts[1:]


def test_a_harmless_fact_loses_what_has_since_become_the_saved_key():
    facts = ["Calls the project lighthouse-keeper."]
    assert scrubbing.scrub_facts(facts, MemorySettings()) == facts
    assert scrubbing.scrub_facts(facts, MemorySettings(api_key="lighthouse-keeper")) == [
        "Calls the project [REDACTED]."
    ]
