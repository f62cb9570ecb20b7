import json
import sqlite3

import psycopg
import pytest
from django.core.management import call_command
from django.db import IntegrityError

from core import audit
from core.models import AuditEvent
from tests.harness.in_process import call, person
from tests.harness.storage import open_database

REWRITES = [
    "UPDATE core_auditevent SET summary = 'did nothing' WHERE id = '{event}'",
    "DELETE FROM core_auditevent WHERE id = '{event}'",
    "UPDATE approvals_call SET status = 'denied' WHERE id = '{call}'",
    "UPDATE approvals_call SET action_name = 'another' WHERE id = '{call}'",
    "UPDATE approvals_call SET connection_id = NULL WHERE id = '{call}'",
    "DELETE FROM approvals_call WHERE id = '{call}'",
]
ON_SQLITE = ["REPLACE INTO core_auditevent SELECT * FROM core_auditevent WHERE id = '{event}'"]
ON_POSTGRES = ["TRUNCATE core_auditevent", "TRUNCATE approvals_call CASCADE"]


def test_the_database_itself_refuses_to_rewrite_the_record(doorkeep, upstream):
    agent = doorkeep.add_agent()
    agent.call(doorkeep.connect(upstream.url, agent).tool("get_note"))
    ids = {
        "event": doorkeep.admin.items("/audit", topic="configuration", limit=1)[0]["id"],
        "call": doorkeep.admin.items("/audit", agentId=agent.id)[0]["id"],
    }
    with open_database(doorkeep) as database:
        for statement in REWRITES + (ON_POSTGRES if doorkeep.environment["DATABASE_URL"] else ON_SQLITE):
            with pytest.raises((psycopg.IntegrityError, sqlite3.IntegrityError), match="append-only"):
                database.execute(statement.format(**ids))
            database.rollback()


def test_a_dump_loads_into_an_emptied_database_which_is_still_protected(transactional_db, tmp_path):
    audit.record_change(None, "settings.changed", "changed it", before={"Size": 1}, after={"Size": 2})
    dump = tmp_path / "dump.json"
    call_command("dumpdata", "core.AuditEvent", output=dump, verbosity=0)
    call(person=person("operator"))

    call_command("flush", interactive=False, verbosity=0)
    assert not AuditEvent.objects.exists()
    call_command("loaddata", dump, verbosity=0)

    assert [event.pk for event in AuditEvent.objects.all()] == [row["pk"] for row in json.loads(dump.read_text())]
    with pytest.raises(IntegrityError, match="append-only"):
        AuditEvent.objects.all().delete()
