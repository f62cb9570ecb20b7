"""No page or REST list makes more queries when there is more data."""

import pytest
from django.db import connection as database
from django.test.utils import CaptureQueriesContext

from agents import issuing
from agents.models import Agent, Rule
from approvals.models import Decision
from connectors.models import Connection, Grant
from core import audit, people
from doorkeep.notifications.models import Channel
from runs.models import Run, Thread
from tests.access import routes, things
from tests.access.routes import PLACE, read
from tests.harness import factories
from tests.harness.in_process import person, signed_in


def grow(admin, names):
    """More of everything: both of its own, and belonging to the things that the addresses name."""
    agent, connection = Agent.objects.get(pk=names["agent"]), Connection.objects.get(pk=names["connection"])
    someone, other_agent, other_connection = (
        factories.PersonFactory(),
        factories.AgentFactory(),
        factories.ConnectionFactory(instructions_text="Use it."),
    )
    other_connection.chosen_agents.add(agent, other_agent)
    connection.chosen_agents.add(other_agent)
    for each in (connection, other_connection):
        Rule.objects.create(action=factories.ActionFactory(connection=each), agent=other_agent, permission="off")
        Grant.objects.create(connection=each, owner=someone)
    issuing.issue(actor=admin, agent=agent, person=someone)
    people.issue_api_token(actor=admin, person=admin)
    audit.record(someone, "agent.changed", "changed an agent")
    Channel.objects.create(name="Hook", person=someone, kind="webhook", url="http://127.0.0.1:1", secret="AAAA")
    for parties in ({"agent": agent, "person": admin}, {"agent": other_agent, "person": someone}):
        threads = [Thread.objects.create(is_chat=True, **parties), Thread.objects.get(pk=names["thread"])]
        runs = [
            Run.objects.create(thread=each, mode="chat", trigger="person", input="Hi", status="failed", **parties)
            for each in threads
        ]
        asked = {"connection": other_connection, "run_id": runs[-1].pk, **parties}
        factories.RequestFactory(**asked)
        Decision.objects.create(call=factories.RequestFactory(status="unknown", **asked), person=someone, approved=True)


@pytest.mark.slow
def test_counts_do_not_grow(db):
    admin = person("admin")
    names, browser = things.make_for(admin), signed_in(admin)
    token = {"Authorization": f"Bearer {people.issue_api_token(actor=None, person=admin)}"}
    readable = [
        path for path, cells in (read(routes.PAGES) | read(routes.API)).items() if cells["GET"] not in ("-", "anyone")
    ]

    def queries_for(path):
        address = PLACE.sub(lambda place: names[place[1]], path)
        # The first visit fills the policy cache.
        browser.get(address, headers=token)
        with CaptureQueriesContext(database) as queries:
            browser.get(address, headers=token)
        return len(queries)

    def counts_after(rounds):
        for _ in range(rounds):
            grow(admin, names)
        return {path: queries_for(path) for path in readable}

    few, many = counts_after(2), counts_after(3)
    assert len(few) > 60
    assert {path: (few[path], many[path]) for path in readable if many[path] > few[path]} == {}
