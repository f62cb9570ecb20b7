"""A secret in every credential field, every feature used and made to fail, and no secret anywhere afterwards."""

import base64
import secrets
from contextlib import ExitStack

import pytest

from tests.conftest import MODES
from tests.harness.install import Install
from tests.notifications.receivers import Receiver
from tests.people.provider import Provider
from tests.promises.canary import places
from tests.promises.canary.tour import Tour
from tests.promises.canary.watch import Watch, forms_of

pytestmark = pytest.mark.slow

SETTINGS = {"DOORKEEP_LOG_LEVEL": "debug", "DOORKEEP_ALLOW_COMMANDS": 1, "DOORKEEP_RECALL_SECONDS": 30}
PLACES = {"pages", "API", "MCP", "logs", "exports", "database", "backup", "notifications"}


@pytest.mark.timeout(600)
@pytest.mark.parametrize("mode", MODES)
def test_no_planted_secret_turns_up_anywhere(request, tmp_path, honcho, mode):
    with ExitStack() as running:
        provider, receiver = running.enter_context(Provider().running()), running.enter_context(Receiver())
        install = Install(tmp_path / "home", DOORKEEP_OIDC_ISSUER=provider.url, **SETTINGS)
        watch = Watch(install)
        client_id, client_secret = provider.register(f"{install.url}/sign-in/sso/callback/")
        install.environment |= {
            "DOORKEEP_OIDC_CLIENT_ID": client_id,
            "DOORKEEP_OIDC_CLIENT_SECRET": watch.plant("OIDC client secret", client_secret),
            "DOORKEEP_SECRET_KEY": watch.plant("the install's secret", secrets.token_hex()),
        }
        if mode == "production":
            redis, postgres = request.getfixturevalue("redis"), request.getfixturevalue("postgres")
            database = postgres.new_database().replace("@", f":{watch.plant('database password')}@")
            install.environment |= {"DATABASE_URL": database, "REDIS_URL": redis.new_database()}
            install.environment["DOORKEEP_LOG_FORMAT"] = "json"
            running.enter_context(places.monitoring(watch, redis))
        running.enter_context(install)

        tour = Tour(watch)
        tour.sign_in()
        tour.single_sign_on(provider)
        tour.notifications(receiver)
        call_id = tour.connections(receiver)
        tour.personal_grants()
        tour.oauth()
        tour.imports()
        if mode == "embedded":
            tour.stdio()
        tour.memory(honcho)
        tour.http_adapter()
        tour.model_adapter()
        tour.process_adapter(tmp_path)

        assert {"/audit/", "/settings/memory/", f"/admin/approvals/call/{call_id}/"} <= places.crawl(tour.browser)
        places.get_all(tour.api)
        tour.api.http.get(f"{install.url}/metrics").raise_for_status()
        for kind in ("csv", "jsonl"):
            watch.add("exports", kind, tour.api.http.get("/audit/export", params={"format": kind}).content)
        doctor = install.command("doctor")
        watch.add("logs", "doctor", doctor.stdout + doctor.stderr)
        places.read_storage(watch, tmp_path / "backup.zip")
        watch.add("notifications", "bodies", b"\n".join(sent.body for sent in receiver.requests))

    # The first-start link is printed on purpose, once.
    watch.add("logs", "output", install.log.replace(install.setup_link, "", 1))
    searched = PLACES | {"Redis"} if mode == "production" else PLACES
    assert {place for place, _ in watch.sightings(call_id)} >= searched, "what is no secret is found in each place"
    leaks = [f"{name}: {sorted(seen)}" for name, value in watch.planted.items() if (seen := watch.sightings(value))]
    assert not leaks, "\n".join(leaks)


@pytest.mark.parametrize("before", ["", "a", "ab"])
def test_a_secret_is_recognised_anywhere_inside_base64(before):
    secret = secrets.token_hex(12)
    assert any(form in base64.b64encode(f"{before}{secret}after".encode()) for form in forms_of(secret))
