import csv
import io
import json
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Agent
from connectors.models import Connection
from core import audit
from core.models import AuditEvent
from doorkeep.records import selection, timeline
from tests.harness.in_process import call, signed_in


def texts(api, **filters):
    return [entry["text"] for entry in api.get("/audit", **filters).json()["items"]]


def download(api, format, **filters):
    return b"".join(api.get("/audit/export", format=format, **filters).streaming_content).decode("utf-8-sig")


def test_calls_and_events_read_as_one_sequence_of_sentences(api, admin):
    notes = Connection.objects.create(connector_key="custom", name="Notes")
    asked = call(connection=notes, action_name="delete_note", status="denied", detail="admin said no.")
    audit.record(admin, "call.denied", f"denied {asked}", call_id=asked.pk)
    call(action_name="made_up", status="denied")

    assert texts(api, limit=3) == [
        "Researcher called the unknown tool “made_up” for responsible. It was denied.",
        "admin denied delete_note by Researcher.",
        "Researcher called delete_note on Notes for responsible. It was denied. admin said no.",
    ]
    second = api.get("/audit", offset=1, limit=1).json()
    assert (second["count"], second["items"][0]["callId"]) == (AuditEvent.objects.count() + 2, asked.pk)


def test_each_filter_narrows(api, admin):
    coder = Agent.objects.create(name="Coder", slug="coder")
    call(at=datetime(2020, 1, 1, tzinfo=UTC), action_name="old")
    call(agent=coder, person=admin, action_name="new")
    audit.record(admin, "connection.changed", "paused Notes")

    def found(**filters):
        return [entry["action"] or entry["kind"] for entry in api.get("/audit", **filters).json()["items"]]

    assert found(topic="call") == ["new", "old"]
    assert found(topic="people") == ["token.created", "person.created"]
    assert found(personId=admin.pk) == ["connection.changed", "new"]
    assert found(agentId=coder.pk) == ["new"]
    assert found(search=" notes\u00a0PAUSED ") == ["connection.changed"]
    assert found(until="2020-01-01T00:00:01Z") == ["old"]
    assert found(since="2020-01-01T00:00:01Z", topic="call") == ["new"]
    assert found(topic="signin", agentId=coder.pk) == []


def test_the_pages_dates_are_whole_days_in_local_time(admin, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    for day, hour in [(1, 14), (1, 15), (2, 14), (2, 15)]:
        call(at=datetime(2020, 1, day, hour, tzinfo=UTC), action_name=f"{day}-{hour}")
    browser = signed_in(admin)
    page = browser.get("/audit/?since=2020-01-02&until=2020-01-02").context["page"]
    assert [entry.action for entry in page.rows] == ["2-14", "1-15"]
    assert browser.get("/audit/?since=0001-01-01&until=9999-12-31").status_code == 200
    assert "Enter a valid date" in browser.get("/audit/?since=yesterday&export=csv").text


@pytest.mark.parametrize("address", ["/audit/?person={person}&", "/activity/?status=failed&"])
def test_paging_finds_every_match_once_however_short_each_search_is(admin, monkeypatch, address):
    monkeypatch.setattr(timeline, "MOST_SEARCHED", 4)
    agents = [Agent.objects.create(name=name, slug=name) for name in ("wanted", "other")]
    wanted = []
    for number in range(30):
        call(agent=agents[0])
        call(agent=agents[1], person=admin, status="failed")
        if number % 7 == 0:
            wanted.insert(0, call(agent=agents[0], person=admin, status="failed").pk)

    browser, found, before = signed_in(admin), [], "z"
    while before:
        page = browser.get(f"{address.format(person=admin.pk)}agent={agents[0].pk}&before={before}").context["page"]
        found, before = found + [row.id for row in page.rows], page.older_than
    assert found == wanted


def test_no_argument_or_result_is_shown_or_exported(api, admin):
    call(arguments={"text": "private"}, proposed_arguments={"text": "private"}, result={"content": "private"})
    for shown in (signed_in(admin).get("/audit/").text, api.get("/audit").text, download(api, "csv")):
        assert "get_note" in shown
        assert "private" not in shown


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "a;=1", 'a;"=1'])
def test_a_spreadsheet_finds_no_formula_and_json_lines_keep_the_text(api, name):
    call(action_name=name)
    (row,) = csv.DictReader(io.StringIO(download(api, "csv", topic="call"), newline=""))
    for cell in row.values():
        assert not any(part.lstrip(' \t\r"').startswith(tuple("=+-@＝")) for part in cell.split(";"))
    assert row["action"].replace("'", "") == name
    assert json.loads(download(api, "jsonl", topic="call"))["action"] == name


def test_text_from_agents_stays_text_on_the_page(admin):
    call(action_name="<img src=x>\u202e")
    page = signed_in(admin).get("/audit/").text
    assert "&lt;img src=x&gt;" in page
    assert "\u202e" not in page


def test_an_export_reads_a_batch_at_a_time_and_is_itself_recorded(api, admin, monkeypatch):
    monkeypatch.setattr(selection, "AT_ONCE", 3)
    for _ in range(5):
        call()
        audit.record(admin, "settings.changed", "changed something")
    chunks = iter(api.get("/audit/export").streaming_content)
    with CaptureQueriesContext(connection) as queries:
        first = next(chunks)
    assert (first.count(b"\n"), len(queries)) == (3, 4)

    lines = [json.loads(line) for line in b"".join([first, *chunks]).splitlines()]
    listed = api.get("/audit").json()["items"]
    assert [(line["id"], line["text"]) for line in lines] == [(entry["id"], entry["text"]) for entry in listed]
    assert lines[0].keys() == listed[0].keys()
    assert lines[0]["text"] == "admin exported the audit log."
