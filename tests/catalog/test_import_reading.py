import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.details import Details
from connectors.importing import document
from connectors.importing.servers import server_in
from core.errors import Refused

CONFIGS = Path(__file__).parent / "configs"
VALUES = {"WIKI_TOKEN": "wiki-key", "SEARCH_KEY": "search-key", "input:forge-token": "forge-key"}
EXPECTED = {
    "claude_desktop.json": [
        Details(
            name="files",
            command=["npx", "-y", "@modelcontextprotocol/server-filesystem", "C:\\Users\\operator\\Büro"],
            environment={"DEBUG": "false", "PORT": "3000"},
        ),
        Details(
            name="tracker", url="https://tracker.example/mcp", api_key="SECRET-tracker", headers={"X-Team": "core"}
        ),
    ],
    "claude_code.json": [
        Details(name="wiki", url="https://wiki.example/mcp", api_key="wiki-key"),
        Details(name="time", command=["uvx", "mcp-server-time"], environment={}),
    ],
    "cursor.json": [
        Details(
            name="search",
            url="https://search.example/s/SECRET-path/mcp?key=SECRET-query",
            headers={"X-Api-Key": "search-key"},
        ),
        Details(
            name="database",
            command=["npx", "-y", "db-server", "postgresql://app:SECRET-db@db.example/shop"],
            environment={},
        ),
    ],
    "vscode.jsonc": [
        Details(
            name="forge", url="https://forge.example/mcp/", api_key="forge-key", headers={"X-Note": 'a /* b */ "c", }'}
        )
    ],
}
SAVED_AS = {
    "text": str,
    "UTF-8 with a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "pasted from a page": lambda text: "\ufeff```json\n" + text.replace("  ", "\xa0\xa0") + "```\n",
}
ENTRY = '{"url": "https://a.example/mcp"}'


def read(source):
    return [server_in(entry).details(name, VALUES) for name, entry in document.read(source).servers]


def sample(name):
    return (CONFIGS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", EXPECTED)
def test_each_clients_config_is_read_however_it_was_saved(name, saved_as):
    assert read(SAVED_AS[saved_as](sample(name))) == EXPECTED[name]


@pytest.mark.parametrize(
    "shape",
    [
        '{"a": ENTRY}',
        '"a": ENTRY,',
        '"mcpServers": {"a": ENTRY}',
        '{"editor.tabSize": 2, "mcp": {"servers": {"a": ENTRY}}}',
        '{"folders": [], "settings": {"mcp": {"servers": {"a": ENTRY}}}}',
    ],
)
def test_servers_are_found_in_fragments_and_in_settings(shape):
    assert read(shape.replace("ENTRY", ENTRY)) == [Details(name="a", url="https://a.example/mcp")]


@pytest.mark.parametrize(
    "command",
    [
        ["mcp-remote", "https://a.example/mcp", "3334"],
        ["cmd", "/c", "npx", "mcp-remote", "--resource", "https://b.example", "https://a.example/mcp"],
        ["C:\\Program Files\\nodejs\\mcp-remote.cmd", "https://a.example/mcp", "--transport", "http-only"],
        ["npx -y mcp-remote@0.1.29 https://a.example/mcp"],
    ],
)
def test_mcp_remote_is_unwrapped(command):
    assert server_in({"command": command[0], "args": command[1:]}).details("", {}) == Details(
        url="https://a.example/mcp"
    )


def test_a_placeholder_is_never_filled_from_doorkeeps_own_environment(monkeypatch):
    monkeypatch.setenv("TOKEN", "doorkeep's own")
    server = server_in({"url": "https://a.example", "headers": {"A": "${env:TOKEN}", "B": "${TOKEN}", "C": "${X:-y}"}})
    assert server.placeholders == {"TOKEN": True, "X": False}
    with pytest.raises(Refused, match="Enter a value for TOKEN"):
        server.details("a", {})
    assert server.details("a", {"TOKEN": "${X}"}).headers == {"A": "${X}", "B": "${X}", "C": "y"}


def test_a_bearer_header_copied_from_a_page_gives_the_key():
    entry = {"url": " https://a.example/mcp ", "headers": {"authorization": " bearer\xa0key "}}
    assert server_in(entry).details("", {}) == Details(url="https://a.example/mcp", api_key="key")


def test_a_summary_holds_nothing_that_could_be_a_key():
    entries = [entry for name in EXPECTED for _, entry in document.read(sample(name)).servers]
    entries += [{"url": "https://user:SECRET@a.example/"}, {"command": "/bin/server", "args": ["SECRET"]}]
    summaries = [server_in(entry).summary for entry in entries]
    assert "SECRET" not in str(summaries)
    assert summaries[:2] == ["npx @modelcontextprotocol/server-filesystem", "https://tracker.example"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" \n", "Paste a config"),
        ('{/* one\ntwo */\n"a": SECRET}', "Line 3 is not valid JSON"),
        ("{“mcpServers”: {}}", "curly quotes"),
        ('{"mcpServers": {}}', "names no MCP server"),
        ("[1]", "names no MCP server"),
        ("[" * 100_000, "nested too deeply"),
        ("/* " * 300_000 + '"\\', "Paste a config"),
        (json.dumps({"servers": {str(number): {} for number in range(101)}}), "up to 100 servers"),
        ('{"Büro": 1}'.encode("cp1252"), "not UTF-8"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_with_the_cause(source, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        document.read(source)
    assert "SECRET" not in str(refusal.value)


@settings(max_examples=200)
@given(st.lists(st.text('/*"\\,}]` \xa0\ta\n', max_size=12), max_size=3))
def test_text_inside_strings_is_never_taken_for_a_comment(arguments):
    entry = {"command": "server", "args": arguments}
    assert document.read(json.dumps(entry, indent=1, ensure_ascii=False)).servers == [("", entry)]
