"""The environment, the data folder and the secret."""

import re
from configparser import ConfigParser
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv
from platformdirs import user_data_path

from doorkeep import secret


class Environment(environ.FileAwareEnv):
    def get_value(self, var: str, cast: Any = None, default: Any = None, **_: Any) -> Any:
        """django-environ's own reads `3,600` as 3.6, `15m` as 15, and `$abc` as the value of another variable."""
        if not (text := self.ENVIRON.get(var, "").strip()):
            return default
        if cast is list:
            return text.replace(",", " ").split()
        try:
            return ConfigParser.BOOLEAN_STATES[text.lower()] if cast is bool else (cast or str)(text)
        except (KeyError, ValueError):
            wanted = "1 or 0" if cast is bool else "a number in plain digits"
            raise ImproperlyConfigured(f"{var} is {wanted}, not “{text}”.") from None

    def choice(self, var: str, *choices: str) -> str:
        """The first is the default."""
        if (chosen := self.str(var, choices[0]).lower()) not in choices:
            raise ImproperlyConfigured(f"{var} is one of {', '.join(choices)}, not “{chosen}”.")
        return chosen


# Unlike django-environ's own reader, this one takes spaces around names and values.
load_dotenv(".env", encoding="utf-8-sig", interpolate=False)
env = Environment()

HOME = Path(env.str("DOORKEEP_HOME", "") or user_data_path("doorkeep")).expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_FILE = HOME / "secret.key"
NEXT_SECRET_FILE = HOME / "secret.next"
_given_secret = env.str("DOORKEEP_SECRET_KEY", "")
if 0 < len(_given_secret) < 32:
    raise ImproperlyConfigured("DOORKEEP_SECRET_KEY needs at least 32 random characters.")
SECRET_KEY_IS_FROM_ENVIRONMENT = bool(_given_secret)
SECRET_KEY = _given_secret or secret.read_or_create(SECRET_FILE)

PUBLIC_URL = env.str("DOORKEEP_URL", "").lower().rstrip("/")
if PUBLIC_URL and not re.fullmatch(r"https?://[^/?#@\s]+", PUBLIC_URL):
    raise ImproperlyConfigured(
        "DOORKEEP_URL is a scheme and a host without a path, such as https://doorkeep.example.com."
    )
REDIS_URL = env.str("REDIS_URL", "")
BANNER = env.str("DOORKEEP_BANNER", "")
ALLOW_COMMANDS = env.bool("DOORKEEP_ALLOW_COMMANDS", False)

DEBUG = False
USE_I18N = False
TIME_ZONE = env.str("DOORKEEP_TIME_ZONE", "UTC")
