import threading
from functools import cache

import pytest

from core import loop, outbound, people
from core.redaction import scanner
from memory import configuration, recall


@pytest.mark.django_db(transaction=True)
def test_a_recall_does_not_wait_past_its_deadline_for_the_scanner_and_sends_nothing(honcho, settings, monkeypatch):
    person = people.create(actor=None, username="admin")
    change = configuration.Change(provider="honcho", url=honcho.url, workspace_id="team", api_key=honcho.admin_key)
    configuration.save(actor=person, change=change)
    loaded, real = threading.Event(), scanner._load()
    monkeypatch.setattr(scanner, "_load", cache(lambda: loaded.wait(30) and real))

    settings.RECALL_SECONDS = 0.05
    early = recall.preview(person, "Hello")
    loaded.set()
    assert (early.text, early.event[0], early.event[1]["error"]) == ("", "memory_recall_failed", recall.STILL_LOADING)
    assert not honcho.requests

    settings.RECALL_SECONDS = 30
    assert recall.preview(person, "Hello").event[0] == "memory_recall_completed"
    loop.run(outbound.close())
