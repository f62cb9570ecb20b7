import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from argparse import ArgumentParser
from contextlib import suppress
from http.server import ThreadingHTTPServer
from typing import Any

import httpx
from django.core.management import CommandError

from doorkeep.demo import agent
from doorkeep.demo.tour import Tour
from doorkeep.management import base

BANNER = "This is a demo. Its agent is a script, and everything here is deleted when you stop it."
_OWN_SETTINGS = ("DOORKEEP_", "DATABASE_URL", "REDIS_URL")


class Command(base.Command):
    help = "Open a throwaway install with a scripted agent. It needs no key, and touches none of your data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=0, help="the port to listen on (default: any free one)")

    def handle(self, *, port: int, **_: Any) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        self.stdout.write("Setting up a throwaway install, and playing the agent's first calls…")
        with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="doorkeep-demo-") as self._home:
            token = self._last_line_of("api_token", "demo", "--role", "admin")
            with self._start("serve", "--port", str(port)) as server:
                try:
                    self._show(server, token)
                finally:
                    server.terminate()

    def _show(self, server: subprocess.Popen[str], token: str) -> None:
        assert server.stdout
        if not (url := re.search(r"http://[^,]+", server.stdout.readline())):
            raise CommandError("The demo's server did not start.")
        scripted = ThreadingHTTPServer(("127.0.0.1", 0), agent.Handler)
        threading.Thread(target=scripted.serve_forever, daemon=True).start()
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=f"{url[0]}/api", headers=headers, timeout=60, trust_env=False) as api:
            Tour(api).play(f"http://127.0.0.1:{scripted.server_port}")
        link = self._last_line_of("recover_admin", "demo")
        self.stdout.write(f"The demo is ready. Open this link and choose a password. Ctrl-C ends it.\n\n    {link}\n")
        self.stdout.flush()
        server.wait()

    def _last_line_of(self, *arguments: str) -> str:
        return self._start(*arguments).communicate()[0].split()[-1]

    def _start(self, *arguments: str) -> subprocess.Popen[str]:
        """In the throwaway folder, so that no .env applies, and with none of this install's settings."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}
        own = {"DOORKEEP_HOME": self._home, "DOORKEEP_BANNER": BANNER, "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-m", "doorkeep", *arguments]
        return subprocess.Popen(command, env=inherited | own, cwd=self._home, stdout=subprocess.PIPE, text=True)
