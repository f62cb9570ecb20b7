from doorkeep.settings.environment import env

_level = env.choice("DOORKEEP_LOG_LEVEL", "warning", "debug", "info", "error", "critical")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "format": "%(levelname)s %(name)s %(message)s",
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": True,
        },
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": env.choice("DOORKEEP_LOG_FORMAT", "text", "json")}
    },
    "root": {"handlers": ["console"], "level": _level.upper()},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # At lower levels these write URLs and bodies, which can hold secrets.
        **{
            library: {"level": "WARNING"}
            for library in ("apprise", "axes", "celery", "httpx", "mcp", "openai", "urllib3")
        },
    },
}
