"""Sending, deadlines and tidying, in this process, where a test can step through them and move the clock."""

import math
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.utils import timezone

from core import loop, outbound, people
from core.ids import new_id
from memory import configuration, delivery, outbox, recall, recording
from memory.models import Recording
from tests.harness.waiting import eventually

pytestmark = pytest.mark.django_db(transaction=True)

AGENT = SimpleNamespace(pk="a1", name="Researcher", role="")


@pytest.fixture
def person(honcho):
    admin = people.create(actor=None, username="admin")
    configure(admin, provider="honcho", url=honcho.url, workspace_id="team", api_key=honcho.admin_key)
    yield admin
    loop.run(outbound.close())


def configure(actor, **change):
    configuration.save(actor=actor, change=configuration.Change(**change))


def queue(person, text="Hello."):
    draft, run_id = loop.run(recording.prepare(AGENT, person, text)), new_id()
    with transaction.atomic():
        recording.store(draft, run_id=run_id, thread_id="t1")
    return Recording.objects.get(run_id=run_id)


def attempt(row, **changes):
    """Try now, however long it was meant to wait."""
    Recording.objects.filter(pk=row.pk).update(due_at=timezone.now(), **changes)
    loop.run(delivery.deliver(row.pk))
    row.refresh_from_db()
    return row.status


def wait_of(row):
    return (row.due_at - timezone.now()).total_seconds()


def stored(honcho):
    return [message["content"] for message in honcho.store.peek("team").messages]


def asked(honcho):
    return [path.rpartition("/")[2] for _, path, _ in honcho.requests]


def recalled(person):
    return loop.run(recall.recall(recall.Question(AGENT, person, "Hello", "chat", "t2")))


def test_after_an_unclear_failure_it_looks_before_it_sends_again(honcho, person):
    for kind in ("down", "error", "drop_reply"):
        honcho.fail(kind, path="/messages")
    row = queue(person)
    assert [attempt(row) for _ in range(4)] == ["waiting"] * 3 + ["sent"]
    assert asked(honcho) == ["sessions", *["messages", "list"] * 3]
    assert stored(honcho) == ["Hello."]


def test_a_clear_failure_needs_no_look_but_does_not_undo_an_unclear_one(honcho, person):
    honcho.fail("rate_limit", path="/messages")
    honcho.fail("drop_reply", path="/messages")
    honcho.fail("rate_limit", path="/list")
    row = queue(person)
    assert [attempt(row) for _ in range(4)] == ["waiting"] * 3 + ["sent"]
    assert asked(honcho) == ["sessions", "messages", "messages", "list", "list"]
    assert stored(honcho) == ["Hello."]


def test_the_same_words_said_twice_are_two_messages(honcho, person):
    attempt(queue(person))
    honcho.fail("down", path="/messages")
    again = queue(person)
    assert [attempt(again), attempt(again)] == ["waiting", "sent"]
    assert stored(honcho) == ["Hello."] * 2


def test_waits_grow_and_retry_after_is_kept_up_to_a_cap(honcho, person):
    row = queue(person)
    for seconds, attempts, expected in [(0, 5, 28), (45, 0, 45), (3600, 0, 60), ("soon", 40, 53)]:
        honcho.fail("rate_limit", seconds=seconds)
        attempt(row, attempts=attempts)
        assert wait_of(row) == pytest.approx(expected, abs=12)
    loop.run(delivery.deliver(row.pk))
    assert len(honcho.requests) == 4


@pytest.mark.slow
def test_a_send_that_timed_out_is_given_time_to_land(honcho, person, settings):
    attempt(queue(person, "First."))
    settings.RECORD_SECONDS = 4
    honcho.fail("slow", path="/messages", seconds=60)
    row = queue(person)
    assert attempt(row) == "waiting"
    assert row.due_at - row.created_at > timedelta(seconds=7.9)
    honcho.recover()
    eventually(lambda: len(stored(honcho)) == 2)
    settings.RECORD_SECONDS = 30
    assert attempt(row) == "sent"
    assert stored(honcho) == ["First.", "Hello."]


def test_a_refused_recording_fails_alone_and_can_be_retried(honcho, person):
    configure(person, api_key="wrong")
    refused = queue(person, "Refused.")
    assert attempt(refused) == "failed"
    assert outbox.summary() == outbox.Summary(0, 0, 1, "Honcho did not accept the API key.")
    assert outbox.retry_failed(actor=person) == 1
    assert attempt(refused) == "failed"

    configure(person, api_key=honcho.admin_key)
    assert [attempt(queue(person)), attempt(refused)] == ["sent", "sent"]
    assert outbox.summary() == outbox.Summary(0, 2, 0, "")


def test_after_a_day_of_failures_it_waits_for_a_person(honcho, person):
    honcho.fail("error", times=math.inf)
    row = queue(person)
    assert attempt(row, queued_at=timezone.now() - timedelta(hours=25)) == "failed"
    assert row.text == "Hello."


def test_a_recording_dropped_while_its_session_is_opened_is_not_sent(honcho, person):
    honcho.fail("slow", path="/sessions", seconds=60)
    loop.spawn(delivery.deliver(queue(person).pk))
    eventually(lambda: honcho.requests)
    configuration.set_opt_out(actor=person, agent=AGENT, has_opted_out=True)
    honcho.recover()
    eventually(lambda: not delivery._in_hand)
    assert asked(honcho) == ["sessions"]


def test_a_draft_does_not_follow_a_changed_workspace(person):
    draft = loop.run(recording.prepare(AGENT, person, "Hello."))
    configure(person, workspace_id="other")
    assert recording.store(draft, run_id="r1", thread_id="t1") is None


def test_a_failure_to_store_leaves_the_runs_transaction_whole(person):
    run_id, draft = queue(person).run_id, loop.run(recording.prepare(AGENT, person, "Again."))
    with transaction.atomic():
        assert recording.store(draft, run_id=run_id, thread_id="t1")[0] == "memory_recording_failed"
        assert Recording.objects.count() == 1


def test_text_is_erased_once_sent_and_the_remark_after_an_hour(person):
    row = queue(person)
    attempt(row)
    assert (row.text, row.remark) == (None, "Hello.")
    assert "Hello." in recalled(person).text

    Recording.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert recalled(person).text == ""
    outbox.tidy()
    assert Recording.objects.get().remark is None

    Recording.objects.update(due_at=timezone.now() - timedelta(days=31))
    outbox.tidy()
    assert not Recording.objects.exists()


@pytest.mark.slow
def test_a_provider_that_hangs_is_soon_not_waited_for_and_is_used_again_once_it_answers(honcho, person, settings):
    attempt(queue(person))
    settings.RECALL_SECONDS = 0.2
    honcho.fail("slow", times=math.inf, seconds=600)
    eventually(
        lambda: recalled(person).event[0] == "memory_recall_failed" and asked(honcho).count("representation") > 2
    )

    settings.RECALL_SECONDS = 8
    hurried = recalled(person)
    assert (hurried.text, hurried.event[1]["error"]) == ("", "The provider did not answer in time.")
    assert hurried.event[1]["durationMs"] < 8000
    honcho.recover()
    eventually(lambda: "Hello." in recalled(person).text)


@pytest.mark.slow
def test_one_threads_backlog_drains_though_it_is_more_than_honcho_takes_at_once(honcho, person):
    texts = [f"Message {number}." for number in range(116)]
    backlog = [queue(person, text) for text in texts]
    assert outbox.summary().waiting == 116
    assert {attempt(row) for row in backlog} == {"sent"}
    assert stored(honcho) == texts
