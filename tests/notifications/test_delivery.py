"""From an agent's call to a receiver, through a real install."""

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.harness.storage import everything_stored
from tests.harness.tool_server import tool
from tests.harness.waiting import eventually
from tests.notifications.receivers import SECRET


@pytest.fixture
def ask(install, upstream):
    """Makes a request, and returns its id."""
    agent = install.add_agent("<!everyone> @channel", holdSeconds=0)
    delete = install.connect(upstream.url, agent).tool("delete_note")
    return lambda text="confidential": agent.call(delete, text=text).call_id


def add_webhook(api, url, **fields):
    return api.post("/channels", {"kind": "webhook", "url": url, "secret": SECRET, "gatherSeconds": 0, **fields})


def test_a_request_reaches_mail_ntfy_json_and_the_webhook_with_a_link_and_no_arguments(install, ask, receiver, mailbox):
    for url in (mailbox.url, f"ntfy://{receiver.address}/approvals", f"json://{receiver.address}/json"):
        install.admin.post("/channels", {"url": url, "team": True})
    add_webhook(install.admin, f"{receiver.url}/hook")
    call_id = ask()
    eventually(lambda: len(receiver.requests) == 3 and mailbox.mails)

    [(recipients, mail)], [ntfy], [plain], [hook] = mailbox.mails, *map(receiver.at, ["/", "/json", "/hook"])
    signed = Webhook(SECRET).verify(hook.body, hook.headers)["data"]
    [notice] = signed["notices"]
    assert (notice["type"], notice["id"], notice["agent"]) == ("request.pending", call_id, "<!everyone> @channel")
    assert notice["url"] == f"{install.url}/admin/approvals/call/{call_id}/"
    assert recipients == ["approver@example.com"]
    assert mail["Subject"] == ntfy.json["title"] == plain.json["title"] == "Doorkeep: 1 request needs a decision"
    assert ntfy.json["topic"] == "approvals"
    for text in (mail.get_body().get_content(), ntfy.json["message"], plain.json["message"], signed["text"]):
        assert "delete_note" in text
        assert notice["url"] in text
        assert not any(part in text for part in ("confidential", "<!", "@"))
    assert b"confidential" not in hook.body
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(hook.body.replace(b"delete", b"create"), hook.headers)


def test_the_first_of_a_burst_leaves_at_once_and_the_rest_together(install, ask, receiver):
    channel = add_webhook(install.admin, receiver.url, gatherSeconds=3600)
    first = ask("first")
    eventually(lambda: install.admin.get(f"/channels/{channel['id']}")["lastTriedAt"])
    add_webhook(install.admin, f"{receiver.url}/eager")
    rest = [ask(str(number)) for number in range(8)]
    install.admin.deny(rest.pop())
    eventually(lambda: set(rest) <= {notice["id"] for notice in receiver.notices("/eager")})
    assert [notice["id"] for notice in receiver.notices()] == [first]

    install.admin.patch(f"/channels/{channel['id']}", {"gatherSeconds": 0})
    eventually(lambda: len(receiver.at("/")) == 2)
    assert [notice["id"] for notice in receiver.notices()] == [first, *rest]
    assert receiver.at("/")[1].json["data"]["title"] == "Doorkeep: 7 requests need a decision"
    heard = [notice["id"] for notice in receiver.notices("/eager")]
    assert len(heard) == len(set(heard))


@pytest.mark.slow
def test_a_failed_message_is_shown_and_tried_again_as_the_same_message(install, ask, receiver):
    receiver.status = 503
    path = f"/channels/{add_webhook(install.admin, receiver.url)['id']}"
    ask()
    assert eventually(lambda: install.admin.get(path)["lastError"]) == "Not delivered: it answered HTTP 503."
    receiver.status = 204
    eventually(lambda: not install.admin.get(path)["lastError"])
    assert len(receiver.requests) >= 2
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1


@pytest.mark.slow
def test_more_stuck_channels_than_background_threads_hold_up_no_other(install, ask, receiver):
    receiver.is_holding = True
    stuck = [add_webhook(install.admin, f"{receiver.url}/stuck") for _ in range(6)]
    add_webhook(install.admin, f"{receiver.url}/last")
    ask()
    eventually(lambda: receiver.at("/last"))
    assert not any(install.admin.get(f"/channels/{channel['id']}")["lastTriedAt"] for channel in stuck)


@pytest.mark.slow
def test_admins_hear_of_a_new_action_and_of_a_request_about_to_expire(install, upstream, receiver):
    agent = install.add_agent(holdSeconds=0, expirySeconds=1800)
    connection = install.connect(upstream.url, agent)
    add_webhook(install.admin, receiver.url)
    agent.call(connection.tool("delete_note"))
    eventually(receiver.notices)
    install.python(
        "from approvals.models import Call; from datetime import timedelta; from django.db.models import F;"
        "Call.objects.filter(status='pending').update(created_at=F('created_at') - timedelta(days=1))"
    )
    upstream.tools.append(tool("export_notes"))
    connection.refresh()
    eventually(lambda: len(receiver.notices()) == 3)
    install.admin.delete(connection.path)
    heard = sorted(notice["type"] for notice in receiver.notices())
    assert heard == ["action.needs_review", "request.expiring", "request.pending"]


def test_urls_and_secrets_are_never_returned_logged_or_stored_in_the_clear(install, receiver):
    receiver.status = 401
    url = f"json://user:hush-password@{receiver.address}/hush-path"
    made = [install.admin.post("/channels", {"url": url}), add_webhook(install.admin, f"{receiver.url}/hush-path")]
    tests = [install.admin.post(f"/channels/{channel['id']}/test") for channel in made]
    assert tests == [{"ok": False, "detail": "Not delivered: it answered HTTP 401."}] * 2
    refusal = install.admin.http.post("/channels", json={"url": "nosuch://hush-password@host"})
    assert refusal.status_code == 400
    stored = everything_stored(install)
    everything = f"{made} {install.admin.items('/channels')} {refusal.text} {stored}"
    assert "hush-" not in everything
    assert SECRET.removeprefix("whsec_") not in everything


def test_only_an_admin_aims_at_private_addresses_or_acts_for_others(install, receiver):
    approver = install.api("approver")
    for body in ({"team": True}, {"person": "admin"}):
        assert approver.http.post("/channels", json={"url": "json://localhost", **body}).status_code == 403
    team = add_webhook(install.admin, receiver.url, team=True)
    assert approver.items("/channels") == []
    assert approver.http.post(f"/channels/{team['id']}/test").status_code == 404

    path = f"/channels/{add_webhook(install.admin, receiver.url, person='approver')['id']}"
    assert approver.post(f"{path}/test")["ok"]
    approver.patch(path, {"url": f"{receiver.url}/elsewhere"})
    assert "private address" in approver.post(f"{path}/test")["detail"]
    own = approver.post("/channels", {"url": f"json://{receiver.address}/elsewhere"})
    assert "private address" in approver.post(f"/channels/{own['id']}/test")["detail"]
    assert not receiver.at("/elsewhere")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": " "}, "Enter a URL"),
        ({"url": "localhost/hook"}, "whole URL"),
        ({"secret": "short"}, "24 to 64 bytes"),
        ({"secret": None}, "24 to 64 bytes"),
        ({"gatherSeconds": -1}, "between 0 and"),
        ({"team": True, "includesArguments": True}, "never carries arguments"),
        ({"kind": "apprise", "url": "json://localhost\r\njson://localhost/b"}, "one URL"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(install, fields, cause):
    body = {"kind": "webhook", "url": "http://localhost/hook", "secret": SECRET, **fields}
    response = install.admin.http.post("/channels", json=body)
    assert (response.status_code, install.admin.items("/channels")) == (400, [])
    assert cause in response.json()["detail"]
