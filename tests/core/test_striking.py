import json
from urllib.parse import quote

import pytest

from connectors import credentials
from connectors.mcp.replies import decode_message
from connectors.striking import struck

WRITERS = {
    "plain": lambda value: json.dumps(value, ensure_ascii=False),
    "ascii": json.dumps,
    "php": lambda value: json.dumps(value).replace("/", r"\/"),
    "dotnet": lambda value: json.dumps(value).replace("+", r"\u002B").replace("&", r"\u0026"),
}


@pytest.mark.parametrize("secret", ["/k3y+Abc/d9&x==", 'é🙂 "k3y"\\\nAbc'])
@pytest.mark.parametrize("outer", WRITERS.values(), ids=WRITERS)
def test_a_secret_is_struck_however_a_server_escapes_it(secret, outer):
    nested = [inner(f"Bad key {secret}.") for inner in WRITERS.values()]
    reply = outer({"plain": f"Bad key {secret}.", "url": f"/mcp?key={quote(secret, safe='')}", "nested": nested})
    assert decode_message(reply.encode(), [secret]) == {
        "plain": "Bad key [REDACTED].",
        "url": "/mcp?key=[REDACTED]",
        "nested": ['"Bad key [REDACTED]."'] * len(WRITERS),
    }


def test_a_key_in_a_query_is_struck_as_it_was_typed():
    url = "https://example.com/mcp?key=k3y+Abc%2Fd9&page=2"
    assert struck(url, credentials.secrets_in_url(url)) == "https://example.com/mcp?key=[REDACTED]&page=2"


def test_a_secret_that_holds_another_is_struck_whole():
    assert struck("Bad key team-1234-private-5678.", ["team-1234", "team-1234-private-5678"]) == "Bad key [REDACTED]."


def test_each_cookie_of_a_header_is_struck():
    secrets = credentials.secrets({"headers": {"Cookie": "session=a1b2c3d4; ui=1"}})
    assert struck("Got session=a1b2c3d4; ui=1", secrets) == "Got [REDACTED]; ui=1"
