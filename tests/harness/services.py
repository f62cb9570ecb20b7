"""A throwaway PostgreSQL and Redis."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from itertools import count

import psycopg

from tests.harness.programs import free_port, is_listening, require
from tests.harness.waiting import eventually

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Postgres:
    def __init__(self, *, fsync=False):
        self.port, self._numbers, self._fsync = free_port(), count(1), "on" if fsync else "off"
        self._initdb, self._postgres = require("initdb"), require("postgres")
        # PostgreSQL refuses to run as root.
        self._as_user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}

    def __enter__(self):
        with ExitStack() as running:
            # Not under pytest's own folder, which no other user may enter.
            self._folder = running.enter_context(tempfile.TemporaryDirectory(prefix="doorkeep-postgres-"))
            if self._as_user:
                shutil.chown(self._folder, "nobody")
            options = ["-U", "doorkeep", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
            subprocess.run([self._initdb, "-D", self._folder, *options], check=True, **QUIET, **self._as_user)
            running.callback(self.stop)
            self.start()
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def start(self):
        options = ["-p", str(self.port), "-h", "127.0.0.1", "-k", "", "-N", "300", "-c", f"fsync={self._fsync}"]
        self.process = subprocess.Popen([self._postgres, "-D", self._folder, *options], **QUIET, **self._as_user)
        eventually(self._is_ready)

    def stop(self):
        """Immediate shutdown, which is as abrupt as a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self, *, copy_of=None):
        """Its URL. It is empty, or a copy of the one at the URL `copy_of`."""
        template = copy_of.rpartition("/")[2] if copy_of else "template1"
        name = f"doorkeep_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://doorkeep@127.0.0.1:{self.port}/{database}"

    def _is_ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True


class Redis:
    def __init__(self):
        self.port, self._numbers, self._server = free_port(), count(), require("redis-server")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", "", "--databases", "256"]
        self.process = subprocess.Popen([self._server, *options], **QUIET)
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()

    def new_database(self):
        return f"redis://127.0.0.1:{self.port}/{next(self._numbers)}"
