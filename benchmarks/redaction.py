"""Redaction's start-up cost, its accuracy, and how its time grows with hostile input.

Run `python -m benchmarks.redaction`. Four times the text should take about four times as long; quadratic is sixteen.
A text is read again after each round of removals, so a ratio doubles where only the larger text needs another round.
"""

import time
import timeit

import psutil

from core.redaction import redact, warm_up
from tests.redaction import samples

SMALL, LARGE = 50_000, 200_000
KEY_LINE = "-----BEGIN PRIVATE KEY-----"
# Each is a beginning and a piece that is repeated to fill the size.
HOSTILE = {
    "prose": ("", "The build takes 14 minutes on two cores. "),
    "one word": ("", "a"),
    "spaces after a label": ("password", " "),
    "chained labels": ("", "key="),
    "chained words": ("", "token-"),
    "labels in sentences": ("", "password for the "),
    "open quotes": ("", 'token: \\"a '),
    "unclosed quotes": ("", 'token: "a key: \\"b secret: \'c '),
    "random strings": ("", "{{alnum:24}} "),
    "short prefixes": ("", "ab_"),
    "backslashes": ('token: "', "\\"),
    "wordlike values": ("", "token=" + "Abc-" * 45 + "a "),
    "many passwords": ("", "password={{alnum:12}} "),
    "many vendor keys": ("", "npm_{{alnum:36}} "),
    "joined vendor keys": ("", "glpat-{{alnum:20}}"),
    "vendor names": ("", "aws secret github datadog api "),
    "URL beginnings": ("", "https://a:"),
    "JWT beginnings": ("", "eyJ"),
    "key prefixes": ("", "sk-"),
    "private key beginnings": ("", KEY_LINE),
    "private key headers": ("", KEY_LINE + "\nNote: "),
    "commands": ("", "curl mysql login "),
    "accounts": ("", "-u name -p {{alnum:12}} root:"),
    "made-up passwords": ("", "login Summer24@ "),
    "recovery phrases": ("", "seed phrase for the wallet is one two "),
    "cookies": ("", "cookie:a="),
    "bearers": ("", "Bearer "),
    "base64": ("", "{{b64:64}}"),
    "other scripts": ("", "密码 é🙂"),
    "markers": ("", "password=[REDACTED]"),
}


def report_start_up() -> None:
    process = psutil.Process()
    memory, started = process.memory_info().rss, time.perf_counter()
    warm_up()
    seconds = time.perf_counter() - started
    print(f"Loading: {seconds:.2f} s, {(process.memory_info().rss - memory) / 2**20:.0f} MiB resident\n")


def report_accuracy() -> None:
    for name in ("tuned", "held_out"):
        credentials, ordinary = samples.credentials(name), samples.ordinary(name)
        removed = sum(not sample.leaks() for sample in credentials)
        changed = sum(redact(text) != text for text in ordinary)
        print(f"{name}: {removed} of {len(credentials)} removed, {changed} of {len(ordinary)} ordinary changed")


def report_growth() -> None:
    print(f"\n{'Input':24}{SMALL:>12,}{LARGE:>12,}   ratio")
    for name, (beginning, piece) in HOSTILE.items():
        text = beginning + samples.fill(piece * (LARGE // min(len(piece), 10))).text
        small, large = _milliseconds(text[:SMALL]), _milliseconds(text[:LARGE])
        print(f"{name:24}{small:9.0f} ms{large:9.0f} ms{large / small:8.1f}", flush=True)


def _milliseconds(text: str) -> float:
    return 1000 * min(timeit.repeat(lambda: redact(text), timer=time.process_time, number=1, repeat=2))


if __name__ == "__main__":
    report_start_up()
    report_accuracy()
    report_growth()
