import pytest

from tests.grants.oauth_server import OAuthServer
from tests.harness.visitor import Visitor


@pytest.fixture(scope="package")
def install(experimental):
    return experimental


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
