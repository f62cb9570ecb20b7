import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from connectors.models import Connection
from connectors.notes import keeping, recall, search
from connectors.notes.models import Note
from connectors.notes.shelves import Shelf
from core import crypto
from core.models import Person

# Each note, and queries that must find it first.
NOTES = {
    "The operator prefers green tea in meetings": ["TEA", "preferred teas", "meeting", "What tea does she prefer?"],
    "Runs every morning before the stand-up": ["running", "stand up", "mornings"],
    "Le café de la gare ferme à midi": ["cafe", "CAFÉ", "cafe\u0301", "cafés"],
    "Wohnt in der Hauptstraße in Köln, mit zwei Hunden": ["hauptstrasse", "koln", "Hund"],
    "Prefiere las reuniones cortas y el año fiscal": ["reunión", "ano"],
    "İstanbul ofisi ışıkları": ["istanbul", "ISTANBUL"],
    "Mieszka w Łodzi": ["lodzi"],
    "Thích uống cà phê sữa đá": ["ca phe sua da"],
    "Любит чёрный кофе и старые книги": ["КНИГА", "черного"],
    "Ο καφές είναι έτοιμος": ["ΚΑΦΕΣ", "καφέ"],
    "يُحِبُّ القهوة في الصباح": ["قهوة", "يحب"],
    "אוהב שָׁלוֹם": ["שלום"],
    "उसे किताबें पसंद हैं": ["किताब"],
    "用户喜欢喝绿茶，养了一只猫": ["绿茶", "猫", "他喜欢什么茶", "我的猫叫什么名字"],
    "来週の会議は東京タワーの近くです。犬を飼う": ["東京", "ﾀﾜｰ", "会議はどこ", "犬が好き"],
    "서울에서 커피를 마십니다, 집에 갑니다": ["서울", "커피는", "집은"],
    "ชอบกินข้าวผัดกุ้ง": ["ข้าวผัด"],
    "Writes C++ and deploys v2.14 to db-01.example.org": ["c++", "v2.14", "ＤＢ-01", "example.org"],
    "The approver’s birthday cake 🎂 is choco\u00adlate": ["approver's", "🎂", "chocolate"],
    "To be or not to be": ["to be"],
}
NOWHERE = ["xylophone", "京都", "c#", "runner", "team", "", "   ", "?!", "*", '"', "\0"]
SYNTAX = ['"tea', "tea*", "tea AND", "NEAR(tea", "terms:tea", "-tea", "^tea", "tea & | ! <->", "tea:*", "tea'); --%s\\"]


def test_each_database_finds_notes_in_any_script(doorkeep, new_memory):
    memory = new_memory(doorkeep)
    for text in NOTES:
        memory.remember(text)

    expected = {query: [text] for text, queries in NOTES.items() for query in queries}
    expected |= {query: [] for query in NOWHERE} | {query: [next(iter(NOTES))] for query in SYNTAX}
    assert {query: memory.search(query)[:1] for query in expected} == expected


def test_each_database_finds_an_old_note_by_words_that_are_each_common(doorkeep, new_memory):
    memory = new_memory(doorkeep)
    memory.remember("The budget for the launch")
    doorkeep.python(
        "from connectors.notes import keeping, models, shelves\n"
        f"old = models.Note.objects.get(connection={memory.connection.id!r})\n"
        "shelf = shelves.Shelf(old.connection_id, old.owner_id)\n"
        "texts = [f'{word} {number}' for number in range(400) for word in ('budget', 'launch')]\n"
        "models.Note.objects.bulk_create(keeping.new_note(shelf, text, author_id=old.owner_id) for text in texts)"
    )

    assert memory.search("launch budget")[0] == "The budget for the launch"
    assert memory.search("budget 7")[0] == "budget 7"
    assert memory.search("launch") == [f"launch {number}" for number in range(399, 389, -1)]
    listed = memory.call("list_memories")["structuredContent"]
    assert (len(listed["memories"]), listed["hasMore"]) == (50, True)


@pytest.fixture
def shelf(db):
    return new_shelf(Person.objects.create(username="operator").pk)


def new_shelf(owner_id, **fields):
    return Shelf(Connection.objects.create(connector_key="builtin", name="Memory", **fields).pk, owner_id)


def keep(shelf, *texts):
    return [keeping.remember(shelf, text, author_id=shelf.owner_id) for text in texts]


def found(shelf, query):
    return [note.text for note in search.search([shelf], query)]


def test_more_words_rank_first_then_rarer_ones_then_newer_notes(shelf):
    keep(shelf, "project in Oslo", "trip to Oslo", "project one", "project two", "project three")
    expected = ["project in Oslo", "trip to Oslo", "project three", "project two", "project one"]
    assert found(shelf, "Oslo project") == expected


def test_a_short_note_ranks_above_a_long_one_that_mentions_the_word(shelf):
    keep(shelf, "Likes tea", "tea " + " ".join(f"item{number}" for number in range(300)))
    assert found(shelf, "tea")[0] == "Likes tea"


def test_a_question_is_found_at_either_end_of_a_long_prompt(shelf):
    keep(shelf, "Likes tea")
    pasted = " ".join(f"logline{number}" for number in range(15_000))
    assert found(shelf, f"Which tea? {pasted}") == found(shelf, f"{pasted} Which tea?") == ["Likes tea"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=30), st.sampled_from(["word", "слово", "単語"]))
def test_any_text_finds_itself(shelf, noise, word):
    Note.objects.all().delete()
    [note] = keep(shelf, f"{noise} {word}")
    assert search.search([shelf], note.text) == [note]


def test_the_database_holds_no_word_of_a_note_and_a_deleted_one_leaves_the_index(shelf):
    [note] = keep(shelf, "Allergic to hazelnuts")
    with connection.cursor() as cursor:
        assert "hazelnut" not in repr(cursor.execute("SELECT * FROM notes_note").fetchall())
        matches = "SELECT rowid FROM notes_index WHERE notes_index MATCH %s", [shelf.term("hazelnut")]
        assert cursor.execute(*matches).fetchall() == [(note.pk,)]
        note.delete()
        assert cursor.execute(*matches).fetchall() == []


def test_notes_are_found_again_once_indexed_under_a_new_secret(shelf, monkeypatch):
    [note] = keep(shelf, "Likes tea")
    monkeypatch.setattr("connectors.notes.shelves.keys", lambda: crypto.Keys("another secret"))
    assert found(shelf, "tea") == []
    keeping.index_again()
    assert found(shelf, "tea") == ["Likes tea"]
    assert keep(shelf, "Likes tea") == [note]


def test_recall_brings_a_persons_own_notes_from_every_running_connection(shelf):
    person_id, second = shelf.owner_id, new_shelf(shelf.owner_id)
    keep(shelf, "Likes tea", "Lives in Oslo")
    keep(second, "Likes green tea")
    keep(new_shelf(person_id, is_paused=True), "Paused tea")
    keep(Shelf(shelf.connection_id, None), "Shared tea")
    keep(Shelf(shelf.connection_id, Person.objects.create(username="approver").pk), "Another person's tea")

    def recalled(**options):
        return [note.text for note in recall.best_notes(person_id, "Order me some green tea", **options)]

    assert recalled() == ["Likes green tea", "Likes tea"]
    assert recalled(limit=1) == ["Likes green tea"]
