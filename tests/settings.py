"""Settings for tests that run Django inside the test process, and for mypy. Most tests start a real server instead."""

import os
from pathlib import Path

# It holds only a secret. A temporary folder would be left behind by mypy, which exits without cleaning up.
_home = Path(__file__).parents[1] / ".cache" / "home"
os.environ.update(DOORKEEP_HOME=str(_home), DATABASE_URL="", REDIS_URL="", DOORKEEP_URL="")

from doorkeep.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
