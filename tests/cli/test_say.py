import json

import pytest

from story.errors import ModelError
from story.limits import MESSAGE_CHARACTERS
from story.turn import Choice, ToolCall
from tests.store.making import add_turn, contents, photo_folders


def turns_file(folder, *turns):
    (folder / "turns.jsonl").write_text("\n".join(map(json.dumps, turns)), encoding="utf-8")
    return folder / "turns.jsonl"


def test_a_conversation_goes_on_under_the_start_of_its_id(talewright, album):
    first, second, _ = sorted(album.iterdir())
    (told,) = talewright("--json", "say", "Tell our day", "--attach", first, "--attach", second).records
    (thanked,) = talewright("--json", "say", "thanks", "--to", told["conversation"][:4]).records
    assert len(told["story"]["passages"]) == 2
    assert (thanked["conversation"], thanked["turn"], thanked["story"]) == (told["conversation"], 2, told["story"])


def test_an_unchanged_story_is_not_printed_again(talewright, saved, store):
    saved("abc")
    assert talewright("say", "thanks", "--to", "abc").out == store.turns("abc")[-1].reply + "\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["hi", "--to", "nobody"], "no conversation 'nobody'"),
        (["hi", "--to", ""], "no conversation ''"),
        ([" "], "Nothing to say"),
        (["hi", "--turns", "turns.jsonl"], "go in the file"),
        (["--turns", "missing.jsonl"], "Cannot read missing.jsonl"),
        (["a" * (MESSAGE_CHARACTERS + 1)], "50,000"),
    ],
)
def test_a_refusal_saves_nothing(talewright, saved, store, words, cause):
    saved("abc")
    assert cause in talewright("say", *words).cause
    assert [(found.id, found.turns) for found in store.conversations()] == [("abc", 1)]


def test_a_busy_conversation_is_refused(talewright, saved, store):
    saved("abc")
    with store.turn_lock("abc"):
        assert "Another turn is running" in talewright("say", "hi", "--to", "abc").cause


def test_a_file_of_turns_is_one_conversation_with_one_set_of_models(talewright, album, tmp_path, models, monkeypatch):
    built = []
    monkeypatch.setattr("cli.turns.Models", lambda settings, home: built.append(models) or models)
    photos = [str(photo) for photo in sorted(album.iterdir())]
    turns = turns_file(tmp_path, {"text": "Tell our day", "attach": photos[:2]}, {"attach": photos[2:]})
    records = talewright("say", "--turns", turns, "--json").records
    assert [(record["turn"], len(record["story"]["passages"])) for record in records] == [(1, 2), (2, 3)]
    assert len(built) == 1


def test_a_bad_last_line_keeps_the_first_from_being_sent(talewright, tmp_path, store):
    assert "line 2" in talewright("say", "--turns", turns_file(tmp_path, {"text": "hi"}, {"txt": "bye"})).cause
    assert store.conversations() == []


def test_the_file_stops_at_a_failed_turn(talewright, album, tmp_path, fake):
    fake.fail = ModelError("The server is away.")
    ran = talewright("say", "--turns", turns_file(tmp_path, {"attach": [str(album)]}, {"text": "hi"}), "--json")
    assert "Message 1 of 2 failed" in ran.cause
    assert len(ran.records) == 1


@pytest.mark.parametrize("to", [[], ["--to", "walk"]])
def test_a_dry_run_plans_each_turn_and_changes_nothing(talewright, album, tmp_path, store, models, to):
    add_turn(store, "walk", "Our walk", album / "a.jpg")
    before = store.conversations(), contents(store, "walk"), photo_folders(store)
    turns = turns_file(tmp_path, {"attach": [str(album / "b.jpg")]}, {"text": "thanks"})
    records = talewright("say", "--turns", turns, "--dry-run", "--json", *to).records
    assert [record["tools"] for record in records] == [["tell_album"], ["answer"]]
    assert {(r["conversation"], r["turn"], r["status"]) for r in records} == {
        ("walk", 2, "planned") if to else (None, 1, "planned")
    }
    assert "> (b.jpg)\n\nWould run tell_album(" in talewright("say", "--turns", turns, "--dry-run", *to).out
    assert (store.conversations(), contents(store, "walk"), photo_folders(store)) == before
    assert models.loads == 0


def test_a_dry_run_knows_what_continue_would_take_up(talewright, store):
    calls = ToolCall(name="undo"), ToolCall(name="tell_album")
    add_turn(store, "walk", calls=calls, calls_done=1, status="stopped")
    assert talewright("say", "continue", "--to", "walk", "--dry-run").out == "Would run tell_album()\n"


def test_the_file_goes_on_after_a_request_that_cannot_be_met(talewright, album, tmp_path):
    turns = turns_file(tmp_path, {"attach": [str(album)]}, {"text": "describe photo 9"}, {"text": "thanks"})
    ran = talewright("say", "--turns", turns, "--json")
    assert (ran.status, [record["status"] for record in ran.records]) == (0, ["done"] * 3)
    assert ran.records[1]["story"] == ran.records[0]["story"]


def test_a_choice_is_made_by_typing_it_as_it_is_shown(talewright, store, album):
    lock = ToolCall(name="arrange", args={"action": "lock", "photos": [2]})
    add_turn(store, "walk", "Our walk", album, reply="Which?", choices=(Choice(label="The teal one", calls=(lock,)),))
    shown = talewright("replay", "walk").out.splitlines()[-1].lstrip(" -")
    assert talewright("say", shown, "--to", "walk").out.startswith("[2] b.jpg (locked)\n\n")
