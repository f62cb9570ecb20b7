import re

import pytest
from playwright.sync_api import expect
from starlette.responses import Response

from tests.conftest import MODES
from tests.harness.browser import sign_in
from tests.harness.waiting import eventually
from tests.workflow.desk import Desk

PHONE = {"viewport": {"width": 390, "height": 800}}


@pytest.fixture
def desk(request, installs, bank):
    return Desk(installs(getattr(request, "param", "embedded")), bank)


@pytest.fixture
def visit(desk, new_page):
    def signed_in(path=desk.inbox, role="approver", **options):
        page = new_page(desk.install, **options)
        sign_in(page, desk.install, role)
        page.goto(path)
        return page

    return signed_in


def card_of(page, call_id):
    return page.locator(f"#card-{call_id}")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def ids_on(page):
    return [card.get_attribute("id").removeprefix("card-") for card in page.get_by_role("article").all()]


@pytest.mark.slow
def test_a_refused_edit_keeps_its_draft_and_a_good_one_is_sent(desk, visit):
    desk.add_rule("off", ("amount", "greater_than", 1000))
    call_id = desk.ask(amount=500, to="rent\u202e")
    card = card_of(visit(), call_id)
    expect(card).to_contain_text("rentU+202E")
    card.get_by_text("Edit", exact=True).click()
    editor = card.get_by_label("Arguments, as JSON")
    expect(editor).to_have_value(re.compile(r'"rent\\u202e"'))
    expect(button(card, "Approve")).to_be_hidden()

    for draft, problem in (
        ('{"amount": 5,}', "not valid JSON"),
        ("[]", "one JSON object"),
        ('{"amount": 5000}', "over 1000"),
    ):
        editor.fill(draft)
        button(card, "Approve with these edits").click()
        expect(card.get_by_role("alert")).to_contain_text(problem)
        expect(editor).to_have_value(draft)
    editor.fill('\ufeff{"amount":\r\n 50} ')
    button(card, "Approve with these edits").click()
    expect(card).to_contain_text("Succeeded")
    expect(card).not_to_contain_text("500")
    assert desk.sent == [{"amount": 50}]


def test_a_card_that_shows_older_arguments_cannot_approve(desk, visit):
    desk.decide_by(approvalsNeeded=2)
    call_id = desk.ask(amount=111)
    card = card_of(visit(), call_id)
    card.get_by_label("Reason for denying").fill("Too much")
    desk.admin.approve(call_id, arguments={"amount": 999})

    expect(card).to_contain_text("Someone has edited the arguments")
    expect(card.locator(".arguments dd")).to_have_text("111")
    button(card, "Approve").click()
    expect(card.get_by_role("alert")).to_contain_text("Not approved")
    assert desk.record(call_id)["status"] == "pending"

    card.get_by_role("link", name="Show the new ones").click()
    expect(card.locator(".arguments dd")).to_have_text("999")
    expect(card.get_by_label("Reason for denying")).to_have_value("Too much")
    expect(card.get_by_label("Select")).to_be_visible()
    button(card, "Approve").click()
    expect(card).to_contain_text("Succeeded")
    assert desk.sent == [{"amount": 999}]


@pytest.mark.slow
def test_a_bulk_decision_covers_exactly_the_selected_cards_as_they_were_shown(desk, visit):
    desk.decide_by(approvalsNeeded=2)
    chosen, edited, left_out = (desk.ask(amount=amount) for amount in (1, 2, 3))
    desk.admin.approve(chosen)
    page = visit()
    page.get_by_label("Select all shown").check()
    card_of(page, left_out).get_by_label("Select").uncheck()
    latecomer = desk.ask(amount=4)
    expect(card_of(page, latecomer)).to_be_visible()

    # The page has not heard of the edit yet.
    page.route("**/updates/**", lambda route: route.abort())
    page.wait_for_event("requestfailed")
    desk.admin.approve(edited, arguments={"amount": 200})
    button(page, "Approve selected").click()
    expect(page.locator("#toasts")).to_contain_text("Approved 1 request. 1 was refused")
    expect(card_of(page, edited).get_by_role("alert")).to_contain_text("Someone has edited")
    desk.admin.settled(chosen)
    assert desk.sent == [{"amount": 1}]
    assert [len(desk.record(call_id)["decisions"]) for call_id in (edited, left_out, latecomer)] == [1, 0, 0]

    card_of(page, latecomer).get_by_label("Select").check()
    page.get_by_label("Reason for denying the selected").fill("Not today")
    page.keyboard.press("Enter")
    expect(card_of(page, latecomer)).to_contain_text("Denied")
    assert "Not today" in desk.agent.wait(latecomer).text
    assert desk.record(left_out)["status"] == "pending"


@pytest.mark.parametrize("screen", [{}, pytest.param(PHONE, marks=pytest.mark.slow)], ids=["desktop", "phone"])
def test_nothing_that_others_do_moves_a_card_or_loses_a_draft(desk, visit, screen):
    desk.decide_by(approvalsNeeded=2)
    edited, denied, mine = desk.ask(amount=1), desk.ask("add_note"), desk.ask("delete_note")
    page = visit(**screen)
    reason = card_of(page, mine).get_by_label("Reason for denying")
    reason.fill("Half a thou")
    place = reason.bounding_box()

    desk.admin.approve(edited, arguments={"amount": 2, "to": "a\nlonger\nvalue"})
    desk.admin.deny(denied)
    alike = desk.ask(amount=3)
    expect(card_of(page, edited)).to_contain_text("Someone has edited")
    expect(card_of(page, denied)).to_contain_text("Denied by admin")
    expect(card_of(page, alike)).to_contain_text("1 other request for this action")
    desk.agent.call("doorkeep_cancel", id=mine)
    expect(card_of(page, mine)).to_contain_text("Cancelled")

    expect(reason).to_be_focused()
    expect(reason).to_have_value("Half a thou")
    assert reason.bounding_box() == place
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_the_keyboard_decides_only_the_focused_card(desk, visit):
    first, second, third = (desk.ask(amount=amount) for amount in (1, 2, 3))
    page = visit()
    page.keyboard.type("aja")
    expect(card_of(page, first)).to_contain_text("Succeeded")
    page.keyboard.type("ajdjust ask\n")
    expect(card_of(page, second)).to_contain_text("Denied")
    assert desk.record(second)["decisions"][0]["reason"] == "just ask"
    page.keyboard.type("jx")
    expect(page.get_by_text("1 selected")).to_be_visible()
    page.keyboard.type("e")
    expect(card_of(page, third).get_by_label("Arguments, as JSON")).to_be_focused()
    expect(page.get_by_text("1 selected")).to_be_hidden()
    assert desk.sent == [{"amount": 1}]


@pytest.mark.slow
def test_a_rule_is_built_in_a_form_and_always_allow_is_revoked_on_the_permissions_tab(desk, visit):
    small, destructive = desk.ask(amount=1), desk.ask("delete_note")
    page = visit(role="admin")
    expect(card_of(page, destructive).get_by_text("Always allow")).to_have_count(0)
    card_of(page, small).get_by_text("Always allow").click()
    button(page, "For an hour").click()
    expect(card_of(page, small)).to_contain_text("Succeeded")

    page.goto(f"/connectors/{desk.connection.id}/")
    page.get_by_role("link", name="Add a rule", exact=True).click()
    page.get_by_label("Action").select_option("send_payment")
    expect(page.locator("datalist option[value=amount]")).to_be_attached()
    page.get_by_label("Argument 1").fill("amount")
    page.get_by_label("Comparison 1").select_option("is over")
    page.get_by_label("Value 1").fill("lots")
    button(page, "Another condition").click()
    page.get_by_label("Argument 2").fill("to")
    page.get_by_label("Value 2").fill("rent")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Compare amount with a number.")
    page.get_by_label("Value 1").fill(" 100 ")
    button(page, "Save rule").click()
    expect(page.locator("#rules")).to_contain_text('send_payment: Ask first when amount is over 100 and to is "rent"')

    assert desk.way_of(amount=100, to="rent") == "allowed"
    page.get_by_role("button", name="Revoke: send_payment").click()
    expect(page.locator("#rules")).not_to_contain_text("Always allow for")
    assert desk.way_of(amount=99, to="rent") == "ask"
    large = desk.ask(amount=101, to="rent")
    page.goto(desk.inbox)
    expect(card_of(page, large)).to_contain_text("Rule: Ask first when amount is over 100")


@pytest.mark.slow
@pytest.mark.parametrize("desk", MODES, indirect=True)
def test_near_duplicates_appear_together_and_filters_narrow_the_inbox(desk, visit):
    other = desk.another_agent()
    first = desk.ask("add_note", text="Ship it on Friday, after the review")
    between, anothers = desk.ask("delete_note"), desk.ask("add_note", other)
    shortened = desk.ask("add_note", text="Ship it on Friday")
    page = visit()
    assert ids_on(page) == [first, shortened, between, anothers]
    expect(card_of(page, first).get_by_role("complementary")).to_contain_text("delete_note")

    page.get_by_label("Class").select_option("Write")
    page.get_by_label("Agent", exact=True).select_option(desk.agent.id)
    button(page, "Filter").click()
    expect(card_of(page, between)).to_have_count(0)
    filtered_out, matching = desk.ask("delete_note", text="b"), desk.ask(amount=1)
    expect(card_of(page, matching)).to_be_visible()
    assert filtered_out not in ids_on(page) == [first, shortened, matching]


@pytest.mark.slow
def test_a_new_request_joins_its_near_duplicate_where_that_moves_nothing_in_view(desk, visit):
    first, other = desk.ask("add_note", text="line\n" * 60), desk.ask("delete_note")
    page = visit()
    alike = desk.ask("add_note", text="line")
    eventually(lambda: ids_on(page) == [first, alike, other])


@pytest.mark.slow
def test_a_card_says_when_the_same_call_already_ran_and_when_the_agent_has_left(desk, visit):
    desk.connection.set("send_payment", "allowed")
    desk.call(amount=1)
    desk.connection.set("send_payment", "ask")
    again, new = desk.ask(amount=1), desk.ask(amount=2)
    page = visit()
    expect(card_of(page, again)).to_contain_text("An identical call was already sent: succeeded")
    expect(card_of(page, new)).not_to_contain_text("identical")
    expect(card_of(page, new)).to_contain_text("The agent has stopped waiting")
    desk.agent.wait(new)
    expect(card_of(page, new)).not_to_contain_text("stopped waiting")


@pytest.mark.slow
def test_an_unknown_call_stays_in_the_inbox_until_it_is_checked(desk, visit):
    desk.upstream.answers["send_payment"] = Response(status_code=502)
    call_id = desk.ask(amount=1)
    page = visit()
    card = card_of(page, call_id)
    button(card, "Approve").click()
    card.get_by_role("link", name="Check it").click()
    expect(button(card, "It had no effect")).to_be_visible()
    page.reload()
    button(card, "It had no effect").click()
    expect(card).to_contain_text("Checked by approver: it had no effect")
    page.reload()
    expect(card).to_have_count(0)


@pytest.mark.slow
def test_huge_arguments_are_fetched_on_request_and_cannot_be_approved_unseen(desk, visit):
    text = "Line of a long note.\n" * 180_000 + "the very end"
    call_id = desk.ask("add_note", text=text)
    page = visit()
    card = card_of(page, call_id)
    assert len(page.content()) < 100_000
    expect(button(card, "Approve")).to_have_count(0)
    card.get_by_label("Select").check()
    button(page, "Approve selected").click()
    expect(card.get_by_role("alert")).to_have_text("Show the arguments before you approve.")

    card.get_by_role("link", name="Show the arguments").click()
    expect(card.locator("pre span").last).to_contain_text("the very end")
    button(card, "Approve").click()
    assert eventually(lambda: desk.sent) == [{"text": text}]


@pytest.mark.slow
def test_more_cards_appear_as_the_first_are_decided(desk, visit):
    ids = [desk.ask(amount=amount) for amount in range(22)]
    page = visit()
    assert ids_on(page) == ids[:20]
    desk.admin.deny(ids[3])
    expect(card_of(page, ids[20])).to_be_attached()
    assert ids_on(page) == ids[:21]


@pytest.mark.slow
def test_an_admin_lets_an_operator_decide_their_own_and_stops_the_agent(desk, visit):
    agent = desk.another_agent(api=desk.operator)
    own, _ = desk.ask(agent=agent, amount=1), desk.ask(amount=2)
    admin = visit(f"/connectors/{desk.connection.id}/approvers/", "admin")
    admin.get_by_label("Yes, whatever their role").check()
    button(admin, "Save who decides").click()
    expect(admin.get_by_text("Who decides is saved")).to_be_visible()
    operator = visit(role="operator")
    assert ids_on(operator) == [own]

    admin.goto(f"/agents/{agent.id}/")
    admin.on("dialog", lambda question: question.accept())
    admin.get_by_role("button", name="Stop").click()
    expect(card_of(operator, own)).to_contain_text("Another was stopped")
    assert desk.way_of("get_note", agent) == "off"
