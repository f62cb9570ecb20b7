"""Every page and API route, as each role, as an agent's and a run's token, and as nobody."""

import re

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from core import loop, outbound, people
from core.models import Role
from tests.access import routes, things
from tests.access.routes import PLACE, read
from tests.harness.in_process import person, signed_in

ROLES = {role: role for role in Role.values} | {"owner": "operator"}


def served(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from served(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def meant_by(cell, visitors):
    """The visitors whom a cell of the table lets in."""
    ranks = Role.values
    meanings = {
        **{least: {name for name, role in ROLES.items() if role in ranks[rank:]} for rank, least in enumerate(ranks)},
        "-": set(),
        "anyone": set(visitors),
        "owner": {"owner"},
        "agent": {"agent"},
        "token": {"admin's token"},
    }
    return set().union(*(meanings[word] for word in cell.split("+")))


def visit(browser, method, path, body, headers):
    """Whatever the request changes is undone."""
    as_json = {"content_type": "application/json"} if path.startswith("/api/") and method != "GET" else {}
    with transaction.atomic():
        response = getattr(browser, method.lower())(path, body, headers=headers, **as_json)
        transaction.set_rollback(True)
    browser.cookies.clear()
    return response


def was_let_in(response):
    is_sent_to_sign_in = re.match(r"/(sign-in|admin/login)/\?next=", response.get("Location", ""))
    return not is_sent_to_sign_in and response.status_code not in (401, 403, 404, 405)


@pytest.fixture
def world(db):
    """Who may come, with the headers that they bring to pages and to the API, and what the addresses name."""
    everyone = {name: person(role, name) for name, role in ROLES.items()}
    names = things.make_for(everyone["owner"])

    def session(who):
        return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={signed_in(who).session.session_key}"}

    def bearer(token):
        return {"Authorization": f"Bearer {token}"}

    sessions = {name: session(who) for name, who in everyone.items()}
    tokens = {name: bearer(people.issue_api_token(actor=None, person=who)) for name, who in everyone.items()}
    strangers = {"nobody": {}, "agent": bearer(names["agent_secret"]), "run": bearer(names["run_secret"])}
    yield {
        "PAGES": sessions | strangers | {"admin's token": tokens["admin"]},
        "API": tokens | strangers | {"admin's session": sessions["admin"]},
        "names": names,
    }
    loop.run(outbound.close())


def test_the_table_knows_every_route_and_no_other():
    known = {PLACE.sub("<>", path) for path in read(routes.PAGES) | read(routes.API)}
    assert {PLACE.sub("<>", path) for path in served()} == known


def test_the_table_has_a_column_for_every_method_of_the_api(client):
    offered = {method.upper() for path in client.get("/api/openapi.json").json()["paths"].values() for method in path}
    assert offered <= read(routes.API)["/api/"].keys()


@pytest.mark.slow
@pytest.mark.parametrize("table", ["PAGES", "API"])
def test_each_route_lets_in_exactly_whom_the_table_says(world, table):
    def fill(text):
        return PLACE.sub(lambda place: world["names"][place[1]], text) if isinstance(text, str) else text

    browser, surprises = Client(raise_request_exception=False), []
    for path, cells in read(getattr(routes, table)).items():
        for method, cell in cells.items():
            body = {name: fill(value) for name, value in routes.BODIES.get(path, {}).items() if method == "POST"}
            visitors = {"nobody": {}} if cell == "anyone" else world[table]
            answers = {name: visit(browser, method, fill(path), body, headers) for name, headers in visitors.items()}
            let_in = {name for name, answer in answers.items() if was_let_in(answer)}
            if crashes := {repr(answer.exc_info[1]) for answer in answers.values() if answer.exc_info}:
                surprises.append(f"{method} {path} raises {crashes}")
            elif let_in != meant_by(cell, visitors):
                surprises.append(f"{method} {path} is for {cell}, but lets in {sorted(let_in)}")
    assert not surprises, "\n".join(surprises)


def test_mcp_which_is_served_beside_django_takes_only_an_agents_token(embedded):
    agent, message = embedded.add_agent(), {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    for token, status in [(agent.token, 200), (embedded.admin.token, 401), ("none", 401)]:
        response = agent.http.post(agent.mcp_url, json=message, headers={"Authorization": f"Bearer {token}"})
        assert response.status_code == status
