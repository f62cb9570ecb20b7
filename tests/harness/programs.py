"""Programs that some tests need, and the loopback ports that they listen on."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from tests.harness.waiting import eventually


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH")


def free_port():
    """A port on which nothing listens, and which the system gives to no other test for the next minute."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        # The side that closes first lingers in TIME_WAIT, which doesn't keep a server from binding the port.
        listener.accept()[0].close()
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def stop(process):
    process.terminate()
    try:
        process.wait(45)
    except subprocess.TimeoutExpired:
        process.kill()
        raise


@contextmanager
def listening(command, port, **options):
    """Run `command` until the block ends, which begins once it accepts connections."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        eventually(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None, f"{command[0]} ended with {process.returncode}"
        yield process
    finally:
        stop(process)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
