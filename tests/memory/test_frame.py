import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.token_estimate import approx_tokens
from memory import frame, remarks
from memory.frame import Remark

PIECES = [*'"\\\n\r\x85\u2028<> 7é価🙂\U000e0041', frame.CLOSING, frame.FACTS_LABEL, "## This run", "word " * 40]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=30).map("".join), max_size=25)
OWN_LINES = (frame.OPENING + frame.FACTS_LABEL + frame.REMARKS_LABEL + frame.CLOSING).splitlines()


def quoted(text):
    return [json.loads(line.removeprefix("- ")) for line in text.splitlines() if line not in OWN_LINES]


@settings(max_examples=100)
@given(TEXTS, TEXTS, st.integers(200, 4000))
def test_any_text_stays_quoted_inside_the_frame_and_the_budget(facts, said, budget):
    text = frame.build(facts, remarks.by_importance(said, ""), budget).text
    assert approx_tokens(text) <= budget
    assert all(isinstance(item, str) for item in quoted(text))
    assert text.count("<") == (2 if text else 0)
    assert "\U000e0041" not in text
    remark_part = text.removeprefix(frame.OPENING).removesuffix(frame.CLOSING).partition(frame.FACTS_LABEL)[0]
    assert approx_tokens(remark_part) <= budget / 3


@pytest.mark.parametrize("sentence", ["Prefers prices in euros", "価格はユーロで表示してください", "Цены нужны в евро"])
def test_the_cut_falls_between_facts(sentence):
    facts = [f"{sentence} {number}." for number in range(100)]
    framed = frame.build(facts, [], 200)
    assert framed.is_truncated
    assert 2 < len(quoted(framed.text)) < 100
    assert quoted(framed.text) == facts[: len(quoted(framed.text))]


def test_dense_scripts_count_at_least_a_token_for_each_character():
    assert approx_tokens("価" * 100) >= 100
    assert approx_tokens("🙂" * 100) >= 200
    assert approx_tokens("word " * 100) == 125


def test_what_fits_is_whole_and_nothing_gives_no_frame():
    framed = frame.build(["Uses List<String>."], [Remark("Tea, please.", 0)], 200)
    assert (quoted(framed.text), framed.is_truncated) == (["Tea, please.", "Uses List<String>."], False)
    assert frame.build([], [], 900) == frame.Framed()


def test_a_huge_fact_does_not_crowd_out_the_others():
    assert quoted(frame.build(["long " * 2000, "Drinks tea."], [], 200).text) == ["Drinks tea."]


def test_a_long_remark_keeps_both_of_its_ends():
    (kept,) = quoted(frame.build([], [Remark(f"See this log. {'line ' * 400}Use euros.", 0)], 200).text)
    assert kept.startswith("See this log.")
    assert kept.endswith("Use euros.")


def test_small_talk_does_not_crowd_out_a_remark_that_bears_on_the_prompt():
    said = [*(f"Thanks, that is all for number {number}." for number in range(40)), "Quote prices in euros."]
    kept = quoted(frame.build([], remarks.by_importance(said, "List the prices"), 900).text)
    assert (kept[0], kept[-1]) == (said[0], said[-1])
    assert len(kept) < len(said)
