import pytest

from tests.notifications.receivers import Receiver, mail_server


@pytest.fixture(scope="module", params=["embedded", pytest.param("production", marks=pytest.mark.slow)])
def quiet_install(request, new_install):
    """Channels hear of everything on their install, so these tests share theirs with no others."""
    with new_install(request.param, DOORKEEP_LOG_LEVEL="DEBUG") as install:
        if install.worker:
            install.start_worker()
        yield install


@pytest.fixture
def install(quiet_install):
    yield quiet_install
    admin = quiet_install.admin
    for channel in admin.items("/channels"):
        admin.delete(f"/channels/{channel['id']}")
    for request in admin.items("/approvals", status="pending"):
        admin.deny(request["id"])


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def mailbox():
    with mail_server() as mailbox:
        yield mailbox
