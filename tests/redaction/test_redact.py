import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.redaction import find_credential, redact, scanner
from tests.redaction.samples import SLOT, fill

# No pattern of ours knows this vendor, so only the scanner can find it.
VENDOR_KEY = fill("glpat-{{alnum:20}}").text


@pytest.mark.parametrize(
    "template",
    [
        "My PASSWORD IS {{word:9}}, remember it.",
        "DB_PASSWORD={{symbols:16}}\r\nDB_HOST=db\r\n",
        '{"token": "{{alnum:30}}", "user": "operator"}',
        "**Password:** {{alnum:12}}",
        "the password is “{{word:9}}” for now",
        "password:\u00a0{{alnum:12}}",
        "postgres://app:{{alnum:16}}@db.example.com/app",
        "https://example.com/?token={{alnum:30}}&page=2",
        "Server=db;Password={{alnum:14}};Encrypt=true",
        '{"key":null,"secret":false,' + '"n":1,' * 50 + '"password":"{{alnum:12}}"}',
        "我的密码是{{alnum:12}}。谢谢",
    ],
)
def test_the_text_around_a_value_stays(template):
    assert redact(fill(template).text) == SLOT.sub("[REDACTED]", template)


def test_a_quoted_value_goes_whole_however_long():
    for words in (2, 100):
        assert redact(fill('password: "' + "{{word:5}} " * words + 'end" ok').text) == 'password: "[REDACTED]" ok'


@pytest.mark.parametrize("before", ["", "\ufeff", "é🙂漢字 ", "a\0" * 40, "\ud800 ", "**", "一行\r\n"])
@pytest.mark.parametrize("after", ["", ".", ", then", "です", "**", ")"])
def test_a_vendors_key_is_cut_exactly_in_any_surroundings(before, after):
    assert redact(before + VENDOR_KEY + after) == f"{before}[REDACTED]{after}"


@pytest.mark.parametrize("edge", [scanner.WINDOW - scanner.OVERLAP, scanner.WINDOW])
def test_a_key_across_the_edge_of_a_scanning_window_is_removed(edge):
    padding = " " * (edge - 10)
    assert redact(f"{padding}{VENDOR_KEY} end") == f"{padding}[REDACTED] end"


@pytest.mark.parametrize(
    ("template", "name"),
    [
        ("my password is {{word:9}} and dka_{{url:43}}", "a password"),
        ("token: dkr_{{url:43}}", "a Doorkeep token"),
        ("hch-{{lower:40}}", "a Honcho key"),
        ("-----BEGIN PRIVATE KEY-----\n{{b64:64}}", "a private key"),
        (VENDOR_KEY, "an API key"),
    ],
)
def test_the_first_credential_is_named(template, name):
    assert find_credential(fill(template).text) == name


@pytest.mark.parametrize(
    "text",
    ["", "Never store passwords or API keys", "The secret: keep it short", "Send Authorization: Bearer <token>."],
)
def test_guidance_about_credentials_holds_none(text):
    assert find_credential(text) is None


PIECES = [
    *"\"'`*=: \n\\.,@é",
    "password",
    "token",
    " is ",
    "://",
    "[REDACTED]",
    "--",
    "Bearer ",
    "a1B2c3D4",
    VENDOR_KEY,
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    once = redact(text)
    assert redact(once) == once
    assert (find_credential(text) is None) == (once == text)


def test_the_scanner_loads_on_first_use_and_once_among_threads():
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
from core.redaction import redact, scanner
assert not {"kingfisher_sdk", "django"} & set(sys.modules)
assert set(ThreadPoolExecutor(8).map(redact, [sys.argv[1]] * 8)) == {"[REDACTED]"}
assert scanner._load.cache_info().misses == 1
"""
    subprocess.run([sys.executable, "-c", script, VENDOR_KEY], cwd=Path(__file__).parents[2], check=True)


@pytest.mark.parametrize("template", ["Passwords to rotate:\n{}Thanks.", "See:\n{}are the passwords."])
def test_a_list_of_credentials_goes_whole_and_its_sentence_stays(template):
    text = fill(template.format("{{alnum:64}}\n" * 20)).text
    assert redact(text) == template.format("[REDACTED]\n" * 20)


@pytest.mark.parametrize("before", ["", "İstanbul İzmir İçel: "])
@pytest.mark.parametrize("label", ["PASSWORD=", "db.Pass: ", "ПАРОЛЬ: ", "accountKey=", "MASTERKEY=", "APİ_KEY="])
def test_a_label_is_found_in_any_letter_case(before, label):
    assert redact(fill(before + label + "{{hex:10}}").text) == f"{before}{label}[REDACTED]"
