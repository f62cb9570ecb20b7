import html
import re

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doorkeep.notifications.inert import inert

PIECES = [
    *"*_`~<>[]()!#@&|\\/:. \n\r-a1",
    "**",
    "__",
    "http://",
    "www.",
    "example.com",
    "<!everyone>",
    "&lt;",
    "\u202e",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_markup_mention_link_or_line_break_survives(text):
    line = f"• {inert(text, limit=200)} asks"
    assert markdown.markdown(line) == f"<p>{html.escape(line)}</p>"
    assert not re.search(r"[@#<>&/\n\r\u202e]|[.:]\w", line)


@pytest.mark.parametrize("text", ["delete_note", "Support bot (EU), v2", "研究員", "It's 5% - really?"])
def test_ordinary_names_are_unchanged(text):
    assert inert(text, limit=80) == text


def test_what_is_hidden_or_cut_shows():
    assert inert("a\u202eb and more", limit=3) == "a(U+202E)b…"
