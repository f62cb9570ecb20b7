import pytest

from agents import condition_input, conditions
from agents.conditions import Operator
from connectors.models import Action
from core.errors import Refused
from tests.workflow.desk import PAYMENT

MORE = {
    "count": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
    "anything": {},
    "options": {"type": "object"},
    "file.name": {"type": "string"},
}
ACTION = Action(name="send_payment", definition={"inputSchema": {"properties": PAYMENT["properties"] | MORE}})


def typed(argument, operator, text):
    parts = {"argument": argument, "operator": Operator(operator)}
    return condition_input.checked(ACTION, value=condition_input.value_from_text(ACTION, text=text, **parts), **parts)


@pytest.mark.parametrize(
    ("condition", "arguments", "holds"),
    [
        (("amount", "greater_than", "100"), {"amount": 100}, False),
        (("amount", "greater_than", "100"), {"amount": 10**400}, True),
        (("amount", "less_than", "0.5"), {"amount": 0}, True),
        (("amount", "greater_than", "100"), {"amount": "500"}, None),
        (("amount", "greater_than", "0"), {"amount": True}, None),
        (("amount", "greater_than", "100"), {"amount": None}, None),
        (("amount", "greater_than", "100"), {}, None),
        (("amount", "equals", "1"), {"amount": 1.0}, True),
        (("urgent", "equals", "true"), {"urgent": 1}, None),
        (("anything", "one_of", "1, a, false"), {"anything": True}, False),
        (("anything", "one_of", "1, a"), {"anything": ["a"]}, None),
        (("to", "equals", "Rent"), {"to": "rent"}, False),
        (("to", "starts_with", "/tmp/"), {"to": "/tmp/notes..txt"}, True),
        (("to", "starts_with", "/tmp/"), {"to": "/tmp/../etc"}, None),
        (("to", "starts_with", "/tmp/"), {"to": "/tmp/a%2F..%2F..%2Fetc"}, None),
        (("to", "starts_with", "/etc/"), {"to": "/tmp/%2E%2e/etc/"}, None),
        (("memo.project", "equals", "a"), {"memo.project": "a", "memo": {"project": "b"}}, False),
        (("memo.project", "equals", "a"), {"memo": "a"}, None),
        (("file.name", "equals", "a"), {"file.name": "a"}, True),
        (("options.deep.er", "equals", "a"), {"options": {"deep": {"er": "a"}}}, True),
    ],
)
def test_whether_a_condition_holds(condition, arguments, holds):
    assert conditions.all_hold([typed(*condition)], arguments) is holds


def test_one_false_condition_settles_it_though_another_cannot_be_evaluated():
    both = [typed("amount", "greater_than", "100"), typed("to", "equals", "rent")]
    assert [conditions.all_hold(both, {"amount": amount}) for amount in (1, 101)] == [False, None]


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ((" Amount\ufeff", "greater_than", " 100\r\n"), 100),
        (("to", "equals", "007"), "007"),
        (("to", "equals", "7"), "7"),
        (("to", "equals", "Zürich, 東京"), "Zürich, 東京"),
        (("to", "starts_with", '"Re: "'), "Re: "),
        (("to", "one_of", 'rent, "a, b",7,'), ["rent", "a, b", "7"]),
        (("to", "one_of", r'"say \"hi\"", "C:\\"'), ['say "hi"', "C:\\"]),
        (("count", "one_of", "1,2"), [1, 2]),
        (("urgent", "equals", "True"), True),
        (("anything", "equals", '"5"'), "5"),
    ],
)
def test_typed_values_take_the_arguments_type_and_survive_being_shown_again(condition, value):
    stored = typed(*condition)
    assert repr(stored["value"]) == repr(value)
    assert typed(*condition[:2], condition_input.value_as_text(stored)) == stored


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        (("amount", "greater_than", "1,000"), "Compare amount with a number"),
        (("amount", "starts_with", "1"), "compares text, which amount is not"),
        (("to", "less_than", "1"), "compares a number, which to is not"),
        (("tags", "equals", "a"), "is a list or an object"),
        (("memo.projcet", "equals", "a"), "no argument “memo.projcet”"),
        (("to", "equals", " "), "Enter a value"),
        (("to", "one_of", ","), "takes a list of 1 to 100"),
        (("", "equals", "a"), "Name the argument"),
        (("to", "equals", "a" * 501), "up to 500 characters"),
    ],
)
def test_a_condition_that_could_never_hold_is_refused(condition, message):
    with pytest.raises(Refused, match=message):
        typed(*condition)
