"""Whatever an upstream sends, reading it gives a message or a named failure."""

import json
from contextlib import suppress
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from connectors.mcp.replies import EventStream, decode_message
from connectors.upstream import OutcomeUnknown
from tests.fuzz.strategies import JSON


@given(
    st.lists(st.dictionaries(st.text(), JSON, max_size=3), max_size=3), st.sampled_from(["\n", "\r\n", "\r"]), st.data()
)
def test_events_are_the_same_wherever_the_stream_is_cut(messages, line_break, data):
    lines = [": comment", "id: 1", "data:", ""]
    for message in messages:
        lines += [
            "event: message",
            *(f"data: {line}" for line in json.dumps(message, indent=1, ensure_ascii=False).split("\n")),
            "",
        ]
    stream = "".join(line + line_break for line in lines).encode()
    cuts = [0, *sorted(data.draw(st.sets(st.integers(1, len(stream) - 1), max_size=12))), len(stream)]

    events = EventStream()
    found = [event for start, end in pairwise(cuts) for event in events.feed(stream[start:end])]
    assert [decode_message(event, []) for event in found] == messages


@given(
    st.lists(
        st.sampled_from([b"data:", b"\n", b"\r", b"{", b"}", b'"', b":", b"\\ud83d", b"1e999"]) | st.binary(max_size=4)
    )
)
def test_any_bytes_give_a_message_or_an_unknown_outcome(pieces):
    events = EventStream()
    for data in [b"".join(pieces), *(event for piece in pieces for event in events.feed(piece))]:
        with suppress(OutcomeUnknown):
            assert isinstance(decode_message(data, ["a-secret-1"]), dict)
