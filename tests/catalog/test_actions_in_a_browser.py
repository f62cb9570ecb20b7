"""The actions on a connection's Permissions tab."""

import pytest
from playwright.sync_api import expect

from tests.harness.browser import sign_in
from tests.harness.tool_server import tool


@pytest.fixture
def open_tab(embedded, new_page, upstream):
    def open_as(role="admin", *agents):
        connection, page = embedded.connect(upstream.url, *agents), new_page(embedded)
        sign_in(page, embedded, role)
        page.goto(f"/connectors/{connection.id}/")
        return page, connection

    return open_as


def group(page, name):
    return page.get_by_role("region", name=f"{name} actions")


def switch(page, name, label):
    return page.get_by_role("radiogroup", name=name, exact=True).get_by_label(label)


def permissions(connection):
    return {name: action["permission"] for name, action in connection.actions().items()}


def test_searching_switching_and_setting_all(embedded, upstream, open_tab):
    upstream.tools += [tool("get_report", description="Büro <b>figures</b>"), tool("list_people")]
    agent = embedded.add_agent()
    page, connection = open_tab("admin", agent)
    names, search = page.locator(".action .name"), page.get_by_label("Search actions")
    expect(group(page, "Read").locator(".name")).to_have_text(["get_note", "get_report", "list_people"])
    expect(group(page, "Write").locator(".name")).to_have_text(["add_note"])
    expect(group(page, "Destructive").locator(".name")).to_have_text(["delete_note"])

    search.fill(" FIGURES büro")
    expect(names).to_have_text(["get_report"])
    expect(page.get_by_text("Büro <b>figures</b>")).to_be_visible()
    expect(page.get_by_text("Set all")).to_have_count(0)
    switch(page, "get_report", "Off").check()
    expect(group(page, "Read")).to_contain_text("2 Allowed · 1 Off")
    assert connection.tool("get_report") not in agent.tools()
    search.fill("nothing like it")
    expect(page.get_by_text("No action matches")).to_be_visible()
    search.fill("")
    expect(switch(page, "get_report", "Off")).to_be_checked()

    page.get_by_role("button", name="Set all read actions to Ask first").click()
    expect(group(page, "Read")).to_contain_text("3 Ask first")
    expect(group(page, "Read")).to_be_in_viewport()
    assert set(permissions(connection).values()) == {"ask"}

    switch(page, "add_note", "Ask first").press("ArrowLeft")
    expect(group(page, "Write")).to_contain_text("1 Allowed")
    expect(switch(page, "add_note", "Allowed")).to_be_focused()

    page.route("**/permission/", lambda request: request.abort())
    switch(page, "add_note", "Off").click()
    expect(page.get_by_text("Not saved.")).to_be_visible()
    expect(switch(page, "add_note", "Allowed")).to_be_checked()


def test_refreshing_and_reviewing_new_and_changed_actions(embedded, upstream, open_tab):
    agent = embedded.add_agent()
    page, connection = open_tab("admin", agent)
    reviews = page.get_by_role("region", name="Waiting for review")
    page.get_by_role("button", name="Refresh actions").click()
    expect(page.get_by_text("Nothing is new")).to_be_visible()
    expect(reviews).to_be_hidden()

    added = [tool(f"get_{letter}") for letter in "abcd"]
    upstream.tools = [tool("get_note", description="Now\u202e different"), tool("add_note"), *added]
    page.get_by_role("button", name="Refresh actions").click()
    expect(page.get_by_text("5 actions need your review. The server no longer lists 1 action.")).to_be_visible()
    page.get_by_role("button", name="Set all read actions to Allowed").click()
    expect(page.get_by_text("New actions stay Off")).to_be_visible()
    expect(switch(page, "get_a", "Off")).to_be_checked()

    page.get_by_role("button", name="Accept get_a as Allowed").click()
    page.get_by_role("button", name="Keep get_b Off").click()
    expect(reviews).not_to_contain_text("get_b")
    switch(page, "get_c", "Ask first").check()
    expect(reviews.locator(".name")).to_have_text(["get_d", "get_note"])
    expect(page.locator(".action", has_text="get_c")).not_to_contain_text("New")

    reviews.locator("summary", has_text="get_note").click()
    expect(reviews.locator(".removed")).to_contain_text("Does get_note.")
    expect(reviews.locator(".added", has_text="different")).to_contain_text("U+202E")
    upstream.tools[0] = tool("get_note", description="Changed once more")
    connection.refresh()
    page.get_by_role("button", name="Accept these 2").click()
    expect(page.get_by_text("changed again while you were reading")).to_be_visible()
    assert agent.tools()[connection.tool("get_note")]["description"] == "Does get_note."

    page.get_by_role("button", name="Accept these 2").click()
    expect(page.get_by_text("2 actions are reviewed")).to_be_visible()
    assert agent.tools()[connection.tool("get_note")]["description"] == "Changed once more"
    assert [permissions(connection)[each["name"]] for each in added] == ["allowed", "off", "ask", "allowed"]


@pytest.mark.slow
def test_a_viewer_can_search_but_change_and_test_nothing(open_tab):
    page, _ = open_tab("viewer")
    page.get_by_label("Search actions").fill("get note")
    expect(page.locator(".action .name")).to_have_text(["get_note"])
    expect(switch(page, "get_note", "Off")).to_be_disabled()
    expect(page.locator("#actions :is(button, a)")).to_have_count(0)


@pytest.mark.slow
def test_two_thousand_actions_come_a_hundred_at_a_time(upstream, open_tab):
    upstream.tools = [tool(f"get_item_{number:04}") for number in range(2000)]
    page, connection = open_tab()
    names = page.locator(".action .name")
    expect(names).to_have_count(100)
    page.get_by_role("button", name="Show more read actions (1,900 left)").click()
    expect(names).to_have_text([each["name"] for each in upstream.tools[:200]])
    expect(switch(page, "get_item_0100", "Allowed")).to_be_focused()
    switch(page, "get_item_0150", "Off").check()
    expect(group(page, "Read")).to_contain_text("1,999 Allowed · 1 Off")

    page.get_by_label("Search actions").fill("199")
    expect(names).to_have_count(12)
    page.get_by_label("Search actions").fill("")
    page.get_by_role("button", name="Set all read actions to Off").click()
    expect(group(page, "Read")).to_contain_text("2,000 Off")
    assert set(permissions(connection).values()) == {"off"}


def test_setting_all_leaves_off_what_would_get_around_the_workspace(embedded, open_tab, honcho):
    was_on = embedded.admin.get("/settings")["memoryConnectors"]
    embedded.admin.patch("/settings", {"memoryConnectors": True})
    connection = embedded.connect(
        honcho.mcp_url, connector="honcho", apiKey=honcho.admin_key, config={"workspaceId": "team"}
    )
    embedded.admin.patch("/settings", {"memoryConnectors": was_on})
    page, _ = open_tab()
    page.goto(f"/connectors/{connection.id}/")
    page.get_by_role("button", name="Set all read actions to Ask first").click()
    expect(page.get_by_text("list_workspaces stays Off")).to_be_visible()
    assert (permissions(connection)["search"], permissions(connection)["list_workspaces"]) == ("ask", "off")


def test_searching_a_long_list_of_agents_keeps_the_hidden_ones_chosen(embedded, open_tab):
    *_, chosen, wanted = (embedded.add_agent(f"Regional agent {number}") for number in range(13))
    page, connection = open_tab("admin", chosen)
    boxes = page.get_by_role("group", name="Agents", exact=True).get_by_role("checkbox")
    expect(boxes.first).to_have_value(chosen.id)
    page.get_by_label("Search this list").fill(" REGIONAL agent 12")
    page.get_by_label("Search this list").press("Enter")
    boxes.check()
    page.get_by_role("button", name="Save access").click()
    expect(page.get_by_text("Agent access is saved")).to_be_visible()
    assert set(embedded.admin.get(connection.path)["agents"]) == {chosen.id, wanted.id}
