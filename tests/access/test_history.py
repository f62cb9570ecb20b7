"""What calls wait on does no more work when more calls are on record. SQLite counts the steps."""

import pytest
from django.db import connection as database

from approvals import cancelling, intake, tasks
from approvals.models import Call
from core import policy_cache
from tests.harness import factories

WORK = {
    "the first call after a change of policy": lambda call: intake.actions_with_requests(policy_cache.current()),
    "stopping an agent": lambda call: cancelling.on_agent_stopped(agent=call.agent, reason="Stopped."),
    "moving a connection": lambda call: cancelling.on_target_changed(connection=call.connection, reason="Moved."),
    "the sweep": lambda call: tasks.sweep_calls(),
    "tidying up": lambda call: tasks.tidy_calls(),
}


@pytest.mark.django_db
@pytest.mark.parametrize("name", WORK)
def test_old_calls_add_no_work(name):
    parties = {
        "agent": factories.AgentFactory(),
        "person": factories.PersonFactory(),
        "connection": factories.ConnectionFactory(),
    }

    def steps_after_adding(count):
        Call.objects.bulk_create(factories.RequestFactory.build_batch(count, status="succeeded", **parties))
        steps = []
        database.connection.set_progress_handler(lambda: steps.append(1), 1)
        try:
            WORK[name](Call(**parties))
        finally:
            database.connection.set_progress_handler(None, 1)
        return len(steps)

    with_few = steps_after_adding(1)
    assert steps_after_adding(200) < with_few + 200
