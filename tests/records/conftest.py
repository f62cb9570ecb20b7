from tests.people.conftest import admin, api

__all__ = ["admin", "api"]
