import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors import catalog
from connectors.choices import ActionClass, riskiest
from connectors.classify import DESTRUCTIVE_VERBS, READ_VERBS, WRITE_VERBS, class_of, starting_permission

BY_NAME = {
    "read": """
        get_peer_context search query_conclusions listRepositories github.search_code read_file get_record
        get_deleted_items slack_list_channels GET_USER getHTTPResponse API-get-block-children jira/issues:list
        list_users_and_groups get_run_status list_commits get_settings get_update list_updates search_posts
        get_dropdown_options get_presets list_removals get_skill_info who_am_i s3ListBuckets describe_table
        get_create_table_statement list_change_set list_rooms_or_floors
    """,
    "write": """
        create_session chat workspace_chat inspect_session get_or_create_peer execute_sql save-memory run_query
        find_one_and_update searchAndReplace search_replace find_replace read_then_write list_append view_create
        query_execute search_index_update add_to_list reorder_list refresh_view increment_count subscribe_to_list
        mark_as_read set_view blacklist_user budget target ready undelete_file fetch 検索 _ 42
    """,
    "destructive": """
        delete_session remove_peers_from_session forget dropTable find_and_delete DELETE_ALL batchDeleteItems
        HTTPDelete db.table.truncate get_and_purge list_then_wipe rm delete2 v2delete cache-flush git_reset
        revoke_token kill_process users/remove stack_teardown create_or_overwrite
    """,
}

# The providers' tools, by their published class.
PUBLISHED = {
    "honcho": {
        "read": "get_conclusions get_derived_conclusions get_metadata get_peer_card get_peer_context"
        " get_queue_status get_representation get_scope_sessions get_scope_status get_session_context"
        " get_session_message get_session_messages get_session_peers list_conclusions list_peers"
        " list_scopes list_sessions list_workspaces query_conclusions search",
        "write": "add_messages_to_session add_peers_to_session add_sessions_to_scope chat clone_session"
        " create_conclusions create_peer create_scope create_session create_workspace inspect_session"
        " inspect_workspace schedule_dream set_metadata set_peer_card workspace_chat",
        "destructive": "delete_conclusion delete_session remove_peers_from_session remove_session_from_scope",
    },
    "mem0": {
        "read": "get_event_status get_memories get_memory list_entities list_events search_memories",
        "write": "add_memory update_memory",
        "destructive": "delete_all_memories delete_entities delete_memory",
    },
    "zep": {
        "read": "get_node_neighbors get_node_neighbors_in get_subgraph get_subgraph_in get_user_summary"
        " list_episodes list_episodes_in list_graphs search_graph search_graph_in",
        "write": "add_memory add_memory_to_graph",
        "destructive": "",
    },
    "supermemory": {
        "read": "get_document get_profile list_documents list_memories list_spaces search_memory who_am_i",
        "write": "fetch-graph-data guided-save memory-graph prepare-file-upload save-memory select-space"
        " set-active-tag upload-file",
        "destructive": "add_memory",
    },
    "cognee": {
        "read": "recall",
        "write": "remember",
        "destructive": "forget",
    },
}
# Newer Honcho servers mark these as destructive, so they are on older ones too.
RAISED = {("honcho", "set_metadata"), ("honcho", "set_peer_card"), ("honcho", "schedule_dream")}


def classed(name, connector="custom", **hints):
    return class_of({"name": name, "annotations": hints}, catalog.get(connector))


@pytest.mark.parametrize("expected", BY_NAME)
def test_a_name_gives_the_class(expected):
    assert [name for name in BY_NAME[expected].split() if classed(name) != expected] == []


@pytest.mark.parametrize(
    ("name", "hints", "expected"),
    [
        ("chat", {"readOnlyHint": True}, "write"),
        ("delete_file", {"readOnlyHint": True}, "destructive"),
        ("delete_file", {"destructiveHint": False}, "destructive"),
        ("get_report", {"readOnlyHint": False}, "write"),
        ("set_metadata", {"destructiveHint": True}, "destructive"),
        ("get_report", {"readOnlyHint": True, "destructiveHint": True}, "destructive"),
        ("get_report", {"readOnlyHint": None, "destructiveHint": None, "openWorldHint": True}, "read"),
    ],
)
def test_a_hint_can_raise_a_class_and_never_lower_it(name, hints, expected):
    assert classed(name, **hints) == expected


@pytest.mark.parametrize("annotations", [None, [], "destructiveHint", 7])
def test_malformed_hints_count_for_nothing(annotations):
    assert class_of({"name": "get_report", "annotations": annotations}, catalog.get("custom")) == "read"


def test_all_82_memory_tools_get_their_published_class():
    published = {
        (key, name): action_class
        for key, classes in PUBLISHED.items()
        for action_class, names in classes.items()
        for name in names.split()
    }
    assert len(published) == 82
    assert {(key, name): classed(name, key) for key, name in published} == published | dict.fromkeys(
        RAISED, "destructive"
    )
    assert {classed(name, key, destructiveHint=True) for key, name in published} == {"destructive"}


def test_one_connectors_exception_is_not_anothers():
    assert classed("add_memory", "supermemory", readOnlyHint=True) == "destructive"
    assert classed("add_memory", "mem0") == classed("set_metadata", "custom") == "write"


@given(
    st.lists(st.sampled_from(sorted(READ_VERBS | WRITE_VERBS | {"and", "item"})), max_size=4),
    st.sampled_from(sorted(DESTRUCTIVE_VERBS)),
    st.integers(0, 4),
    st.sampled_from(["_", "-", ".", "/", " ", ""]),
)
def test_a_destructive_verb_counts_anywhere_and_in_any_style(words, verb, place, separator):
    words = [*words[:place], verb, *words[place:]]
    assert classed(separator.join(words if separator else map(str.title, words))) == "destructive"


@given(st.text(min_size=1), st.dictionaries(st.sampled_from(["readOnlyHint", "destructiveHint"]), st.booleans()))
def test_no_hint_lowers_the_class_of_any_name(name, hints):
    assert riskiest(classed(name), classed(name, **hints)) == classed(name, **hints)


@pytest.mark.parametrize(
    ("connector", "choice", "expected"),
    [
        ("mem0", "recommended", ["allowed", "allowed", "ask"]),
        ("custom", "recommended", ["allowed", "ask", "ask"]),
        ("custom", "allow_all", ["allowed"] * 3),
        ("mem0", "ask_all", ["ask"] * 3),
    ],
)
def test_the_class_gives_the_starting_permission(connector, choice, expected):
    assert [starting_permission("tool", each, catalog.get(connector), choice) for each in ActionClass] == expected
