from typing import Any

from django.core.exceptions import ImproperlyConfigured

from doorkeep.settings.environment import HOME, env

_SQLITE = {
    "ENGINE": "core.db.sqlite",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # secure_delete: erased arguments and destroyed credentials don't linger in free pages.
        "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON",
    },
}

_url = env.str("DATABASE_URL", "")
if _url and not _url.startswith(("postgresql://", "postgres://", "sqlite://")):
    raise ImproperlyConfigured("DATABASE_URL looks like postgresql://user:password@host/database.")
_database: dict[str, Any] = env.db_url_config(_url) if _url else {"NAME": HOME / "doorkeep.sqlite3"}
if "postgres" in _database.get("ENGINE", ""):
    _database["ENGINE"] = "core.db.postgresql"
    _database["OPTIONS"] = {"connect_timeout": 5, "prepare_threshold": 5, **_database.get("OPTIONS", {})}
else:
    _database |= _SQLITE

DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
