"""Changing a connection: what is kept, what is hidden, and what happens when two changes cross."""

import pytest

from agents import sharing
from connectors import checking, connections, discovery, granting, health, instructions
from connectors.details import Details
from connectors.models import Connection
from core import people
from core.errors import Conflict
from core.models import AuditEvent
from tests.harness.in_process import Rest, person
from tests.harness.tool_server import tool

URL = "http://127.0.0.1:9/mcp"
KEY = "c2VjcmV0LWluLXRoZS1wYXRo"


@pytest.fixture
def admin(db, monkeypatch):
    """Every server passes its check, so no request is made."""
    monkeypatch.setattr(discovery, "prove", lambda connection, grant: [tool("get_note")])
    return person("admin")


def connect(admin, url=URL, **given):
    details = Details(url=url, **given)
    return sharing.connect(actor=admin, connector_key="custom", details=details, guidance=instructions.KEEP, agents=[])


def patch(admin, connection, body):
    return Rest(admin).patch(f"/connections/{connection.pk}", body)


def test_a_key_in_the_path_reaches_neither_a_viewer_nor_the_audit_log(admin):
    connect(admin, f"{URL}/{KEY}")
    assert Rest(person("viewer")).get("/connections").json()["items"][0]["url"] == f"{URL}/…"
    assert KEY not in str(list(AuditEvent.objects.values()))


def test_the_shown_url_keeps_its_key_and_an_edited_one_must_bring_it(admin):
    connection = connect(admin, f"{URL}?key=1")
    assert patch(admin, connection, {"url": f" {URL}?…\n"}).status_code == 200
    assert "Type the key again" in patch(admin, connection, {"url": f"{URL}/v2?…"}).json()["detail"]
    assert Connection.objects.get().url == f"{URL}?key=1"


def test_a_new_key_in_the_url_is_audited_without_its_value(admin):
    patch(admin, connect(admin, f"{URL}?key=1"), {"url": f"{URL}?key=2"})
    assert AuditEvent.objects.first().changes == {"Key in the URL": [None, "replaced"]}


def test_headers_merge_by_name_and_an_empty_value_removes_one(admin):
    connection = connect(admin, headers={"X-Key": "old", "X-Team": "roof", "X-Trace": "on"})
    patch(admin, connection, {"headers": {"x-key": "new", "X-Trace": ""}})
    assert connection.grants.get().credential == {"headers": {"X-Team": "roof", "x-key": "new"}}


@pytest.mark.parametrize("meanwhile", ["revoked", "rotated"])
def test_a_change_that_was_being_checked_does_not_bring_back_an_old_key(admin, meanwhile):
    connection = connect(admin, api_key="old")
    checked = checking.check_change(connection, Details(url=f"{URL}/v2"), actor=admin)
    if meanwhile == "revoked":
        granting.revoke(actor=admin, grant=connection.grants.get())
    else:
        granting.connect(actor=admin, connection=connection, owner=None, api_key="new")

    with pytest.raises(Conflict):
        connections.update(actor=admin, before=connection, checked=checked)

    assert connection.grants.get().credential == ({} if meanwhile == "revoked" else {"api_key": "new"})


def test_someone_deactivated_while_their_key_is_checked_is_left_with_no_grant(admin, monkeypatch):
    connection, operator = connect(admin, holders="personal"), person("operator")

    def prove(connection, grant):
        people.set_active(actor=admin, person=people.find("operator"), active=False)
        return [tool("get_note")]

    monkeypatch.setattr(discovery, "prove", prove)
    with pytest.raises(Conflict, match="deactivated"):
        granting.connect(actor=operator, connection=connection, owner=operator, api_key="theirs")
    assert not operator.own_grants.exists()


def test_an_error_is_stored_without_the_nul_that_postgresql_refuses(admin):
    health.note_on(connect(admin), error="It said: a\0b")
    assert Connection.objects.get().last_error == "It said: ab"
