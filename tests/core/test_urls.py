"""URLs as people type them, and as they are shown."""

import pytest

from core.addresses import clean_url, shown_url
from core.errors import Refused

KEY = "c2VjcmV0LWluLXRoZS1wYXRo"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (f"https://a.example/s/{KEY}/mcp", "https://a.example/s/…/mcp"),
        (f"https://a.example/{KEY}?key=1", "https://a.example/…?…"),
        (
            "https://a-long-host-name-with-1-digit.example/v1/mcp",
            "https://a-long-host-name-with-1-digit.example/v1/mcp",
        ),
        ("https://a.example/a-long-path-of-plain-words", "https://a.example/a-long-path-of-plain-words"),
    ],
)
def test_a_url_is_shown_without_what_may_be_a_key(url, shown):
    assert shown_url(url) == shown


@pytest.mark.parametrize("host", ["a..localhost", f"{'a' * 64}.localhost"])
def test_a_host_name_that_no_resolver_takes_is_refused(host):
    with pytest.raises(Refused, match="whole URL"):
        clean_url(f"http://{host}/mcp")


@pytest.mark.parametrize(
    "typed",
    ["http://169.254.169.254/", "http://[fe80::1]/", "ftp://host/", "http://", "http://a b/", "http://u:p@host/"],
)
def test_a_bad_url_is_refused_as_it_is_typed(typed):
    with pytest.raises(Refused):
        clean_url(typed)
