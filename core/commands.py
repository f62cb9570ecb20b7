"""Starting programs: without a shell, with none of Doorkeep's environment, and in a process group that is ended."""

import asyncio
import os
import re
import shlex
import signal
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from django.conf import settings

from core.errors import Refused
from core.text import clean_text, within

NOT_ALLOWED = "Starting commands is off. To allow it, set DOORKEEP_ALLOW_COMMANDS=1 and restart Doorkeep."
GRACE_SECONDS = 2

# The second read returns when the input closes, which the kernel sees to however Doorkeep ends.
_WATCHDOG = f"read group || exit; read _; kill -s TERM -- -$group && sleep {GRACE_SECONDS} && kill -s KILL -- -$group"
_INHERITED = ("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "TMPDIR", "TZ", "USER")
_SHELL_OPERATORS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
_VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class NotStarted(Exception):
    """The message says why, and holds no argument or variable."""


def clean_command(command: str | Sequence[str], *, field: str = "command") -> list[str]:
    """A program and its arguments, from a list, or from a line with a shell's quoting."""
    if not settings.ALLOW_COMMANDS:
        raise Refused(NOT_ALLOWED, field=field)
    words = _split(command, field) if isinstance(command, str) else [clean_text(word) for word in command]
    if not (words and words[0]):
        raise Refused("Enter a command.", field=field)
    within(" ".join(words), 20_000, what="A command", field=field)
    return words


def clean_variables(typed: Mapping[str, str], *, field: str = "env") -> dict[str, str]:
    cleaned = {clean_text(name): clean_text(value) for name, value in typed.items()}
    for position, name in enumerate(cleaned, start=1):
        # A malformed name is not repeated, since it is often a pasted key.
        if not _VARIABLE_NAME.fullmatch(name):
            raise Refused(f"Variable {position} needs a name of letters, digits and underscores.", field=field)
    return cleaned


def parse_variable_lines(text: str, *, field: str = "env") -> dict[str, str]:
    """Lines of NAME=value, as in a .env file."""
    lines = [line.strip().removeprefix("export ") for line in clean_text(text).split("\n")]
    pairs = [line.split("=", 1) for line in lines if line and not line.startswith("#")]
    if any(len(pair) < 2 for pair in pairs):
        raise Refused("Write one variable on each line, as NAME=value.", field=field)
    return clean_variables({name: _unquoted(value.strip()) for name, value in pairs}, field=field)


def environment(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | dict(variables)


@asynccontextmanager
async def running(
    command: Sequence[str], *, variables: Mapping[str, str], folder: str | None = None, longest_line: int = 2**16
) -> AsyncIterator[asyncio.subprocess.Process]:
    """The process, with a pipe for each stream. Leaving the block ends it, and all that it started."""
    if not settings.ALLOW_COMMANDS:
        raise NotStarted(NOT_ALLOWED)
    async with _watchdog() as watchdog:
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                env=environment(variables),
                cwd=folder,
                start_new_session=True,
                limit=longest_line,
            )
        except OSError as error:
            raise NotStarted(f"“{command[0]}” could not be started: {_cause(error, folder)}.") from None
        try:
            watchdog.write(b"%d\n" % process.pid)
            yield process
        finally:
            await _end_group(process)


@asynccontextmanager
async def _watchdog() -> AsyncIterator[asyncio.StreamWriter]:
    """Takes the id of a process group, and ends that group should Doorkeep die inside the block, even by SIGKILL."""
    shell = await asyncio.create_subprocess_exec(
        "/bin/sh",
        "-c",
        _WATCHDOG,
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        env=environment({}),
        start_new_session=True,
    )
    assert shell.stdin
    try:
        yield shell.stdin
    finally:
        with suppress(ProcessLookupError):
            shell.kill()
        await shell.wait()


async def _end_group(process: asyncio.subprocess.Process) -> None:
    try:
        _signal_group(process, signal.SIGTERM)
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), GRACE_SECONDS)
    finally:
        _signal_group(process, signal.SIGKILL)
        # A stream that was left unread would keep its pipe open for good.
        process._transport.close()  # type: ignore[attr-defined]


def _cause(error: OSError, folder: str | None) -> str:
    return f"there is no folder {folder}" if folder and not Path(folder).is_dir() else str(error.strerror)


def _signal_group(process: asyncio.subprocess.Process, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def _split(line: str, field: str) -> list[str]:
    try:
        words = shlex.split(clean_text(line).replace("\\\n", " "))
    except ValueError as error:
        raise Refused(f"The command can't be read: {str(error).lower()}.", field=field) from None
    if operators := _SHELL_OPERATORS.intersection(words):
        raise Refused(f"Commands run without a shell, so {min(operators)} won't work. Use a script.", field=field)
    return words


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
