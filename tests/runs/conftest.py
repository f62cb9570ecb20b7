from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
# Variables that the server has, and that must reach neither a model's endpoint nor a child process.
SERVER_SECRETS = {
    "OPENAI_API_KEY": "ambient-key",
    "OPENAI_ORG_ID": "ambient-organisation",
    "OPENAI_CUSTOM_HEADERS": "X-Team: ambient-header",
}


@pytest.fixture(scope="package")
def home(new_install):
    """An install that allows commands and memory connectors, and has small limits."""
    limits = {"DOORKEEP_MAX_REPLY_BYTES": 500_000, "DOORKEEP_MAX_MODEL_STEPS": 4, "DOORKEEP_MAX_QUEUED_PER_AGENT": 3}
    with new_install(DOORKEEP_ALLOW_COMMANDS=1, **limits, **SERVER_SECRETS) as install:
        install.admin.patch("/settings", {"memoryConnectors": True})
        yield install
