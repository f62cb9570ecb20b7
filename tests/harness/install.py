"""A real Doorkeep: its processes, its data folder and its REST API."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import httpx

from tests.harness.agent import Agent
from tests.harness.api import Api, Connection
from tests.harness.console import Console
from tests.harness.programs import free_port, is_listening, stop
from tests.harness.waiting import eventually

ROOT = Path(__file__).parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


class Install:
    """With REDIS_URL in `environment`, it runs a separate worker too."""

    def __init__(self, home, **environment):
        self.home = Path(home)
        self.home.mkdir(exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DOORKEEP_")}
        own = {"DOORKEEP_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
        self.environment = inherited | own | {name: str(value) for name, value in environment.items()}
        self.program, self.processes = MANAGE, []
        self._apis, self._with_password = {}, set()
        self._console = None

    def __enter__(self):
        try:
            self._open_console()
            self.web = self.serve()
            self.worker = self.start_worker() if self.environment["REDIS_URL"] else None
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self._console:
            self._console = self._console.close()
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            stop(process)

    def migrate(self):
        self.command("migrate", "--skip-checks", check=True)

    def serve(self, port=None):
        """Start a web process, by default on the install's own port."""
        port = port or self.port
        return self.start(["serve", "--port", str(port)], lambda: is_listening(port) and _is_healthy(port))

    def start_worker(self):
        started_before = self.log.count("The worker is running")
        return self.start(["worker"], lambda: self.log.count("The worker is running") > started_before)

    def command(self, *arguments, **options):
        return subprocess.run([*self.program, *arguments], **self._where, capture_output=True, text=True, **options)

    def python(self, code):
        """Run code with the install's settings and database, and return what it prints."""
        return (self._console or self._open_console()).run(code)

    def _open_console(self):
        self._console = Console([*self.program, "shell", "--no-imports"], **self._where)
        return self._console

    @property
    def log(self):
        """Everything that its processes have printed."""
        path = self.home / "output.log"
        return path.read_text() if path.exists() else ""

    @property
    def setup_link(self):
        return re.findall(r"http\S+/setup/\S+", self.log)[-1]

    def api(self, role, username=None):
        """The REST API as a person with this role, who is named after it by default."""
        username = username or role
        if username not in self._apis:
            printed = self.python(f"call_command('api_token', {username!r}, role={role!r})")
            self._apis[username] = Api(self.url, printed.splitlines()[-1])
        return self._apis[username]

    def give_password(self, role, username, password):
        self.api(role, username)
        if username not in self._with_password:
            self._with_password.add(username)
            find = f"from core.models import Person; person = Person.objects.get(username={username!r})"
            self.python(f"{find}; person.set_password({password!r}); person.save()")

    @cached_property
    def admin(self):
        return self.api("admin")

    def add_agent(self, name="Tester", *, api=None, **fields):
        """An agent, with a token of the admin's, or of `api`'s person."""
        created = self.admin.post("/agents", {"name": name, **fields})
        return Agent(self.url, created, (api or self.admin).post(f"/agents/{created['id']}/tokens", {}))

    def connect(self, url, *agents, connector="custom", **fields):
        body = {"connector": connector, "url": url, "agents": [agent.id for agent in agents], **fields}
        return Connection(self.admin, self.admin.post("/connections", body))

    @property
    def _where(self):
        return {"env": self.environment, "cwd": self.home}

    def start(self, arguments, is_ready):
        with (self.home / "output.log").open("a") as log:
            process = subprocess.Popen([*self.program, *arguments], **self._where, stdout=log, stderr=log)
        self.processes.append(process)
        eventually(lambda: is_ready() or process.poll() is not None, seconds=90)
        assert process.poll() is None, self.log
        return process


def _is_healthy(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/healthz", verify=False, timeout=60).is_success
