import pytest

from tests.grants.oauth_server import OAuthServer
from tests.harness.visitor import Visitor


@pytest.fixture(scope="package")
def install(new_install):
    """Commands and the memory connectors are on."""
    with new_install(DOORKEEP_ALLOW_COMMANDS=1, SECRET_OF_DOORKEEP="kept") as running:
        running.admin.patch("/settings", {"memoryConnectors": True})
        yield running


@pytest.fixture(scope="package")
def admin(install):
    return Visitor.signed_in(install, "admin")


@pytest.fixture(scope="package")
def operator(install):
    return Visitor.signed_in(install, "operator")


@pytest.fixture
def provider():
    with OAuthServer() as server:
        yield server
