"""No assertion here may show a request of the set: it is held out from whoever works on the planner."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.planning.__main__ import Result, main, report
from evals.planning.cases import Case, EarlierTurn, Expected, load_cases, load_stories
from evals.planning.scoring import Score, score, wilson
from evals.planning.staging import staged
from story.turn import ToolCall

RIGHT, HALF, WRONG = Score(True, True), Score(True, False), Score(False, False)


def call(name, photos=None, /, **args):
    return ToolCall(name=name, args={"photos": photos, **args})


def want(tool, photos="any", **args):
    return Expected(tool=tool, photos=photos, args={name: (value,) for name, value in args.items()})


def case(**fields):
    return Case(**{"id": 1, "split": "dev", "kind": "k", "story": "farm", "text": "zzz", "accept": ((),), **fields})


SHORTER = want("revise", (1, 2), length="shorter")
TWO = [want("revise", (1,), length="shorter"), want("revise", (2,), length="longer")]
WITH_TITLE = [want("revise", (2,), length="longer"), want("revise", new_title=True)]
WITH_WHOLE = [want("revise", (2,), length="longer"), want("revise", "all", tense="present")]


@pytest.mark.parametrize(
    ("plan", "calls", "expected"),
    [
        ([SHORTER], [call("revise", [2, 1], length="shorter")], RIGHT),
        ([SHORTER], [call("revise", [1], length="shorter"), call("revise", [2], length="shorter")], RIGHT),
        ([SHORTER], [call("revise", [1, 2], length="longer")], HALF),
        ([SHORTER], [call("revise", [1], length="shorter")], WRONG),
        ([SHORTER], [call("revise", length="shorter")], WRONG),
        ([SHORTER], [call("revise", [1, 2], length="shorter"), call("undo")], WRONG),
        ([want("revise", "all", tone="fun")], [call("revise", [1, 2, 3], tone="Funnier")], RIGHT),
        ([want("revise", "all", tone="fun")], [call("revise", [1], tone="funnier")], WRONG),
        (TWO, [call("revise", [2], length="longer"), call("revise", [1], length="shorter")], RIGHT),
        (TWO, [call("revise", [1], length="longer"), call("revise", [2], length="shorter")], HALF),
        (WITH_TITLE, [call("revise", [2], length="longer"), call("revise", new_title=True)], RIGHT),
        (WITH_TITLE, [call("revise", length="longer", new_title=True)], WRONG),
        (WITH_WHOLE, [call("revise", [2], length="longer"), call("revise", tense="present")], RIGHT),
        (WITH_WHOLE, [call("revise", length="longer", tense="present")], WRONG),
        ([want("arrange", (1,), action="lock")], [call("arrange", [1], action="unlock")], HALF),
        ([want("undo", steps=1)], [call("undo")], RIGHT),
        ([want("interview", answer=False)], [call("interview", answer="x")], HALF),
        ([], [call("answer")], WRONG),
    ],
)
def test_a_plan_is_scored_by_tools_and_passages_and_then_by_arguments(plan, calls, expected):
    assert score([plan], calls, False, 3) == expected


def test_a_question_is_right_only_where_one_is_accepted():
    assert score([[SHORTER], []], [], True, 3) == RIGHT
    assert score([[SHORTER]], [], True, 3) == score([[]], [], False, 3) == WRONG


def test_the_interval_agrees_with_a_worked_example():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


@settings(derandomize=True)
@given(st.integers(0, 500), st.integers(1, 500))
def test_the_interval_holds_the_share(right, wrong):
    low, high = wilson(right, right + wrong)
    assert 0 <= low <= right / (right + wrong) + 1e-12 < high <= 1


def test_the_set_is_large_enough_and_a_third_is_dev():
    cases = load_cases()
    splits, distinct = Counter(one.split for one in cases), len({(one.story, one.text) for one in cases})
    assert distinct == splits.total() >= 240
    assert splits["dev"] == pytest.approx(splits.total() / 3, abs=1)


def test_every_accepted_plan_scores_as_right():
    stories, failing = load_stories(), []
    for one in load_cases():
        count = len(stories[one.story].photos)
        for plan in one.accept:
            places = [None if isinstance(each.photos, str) else list(each.photos) for each in plan]
            calls = [
                call(each.tool, photos, **{name: values[0] for name, values in each.args.items()})
                for each, photos in zip(plan, places, strict=True)
            ]
            exists = all(1 <= place <= count for photos in places for place in photos or ())
            if not exists or score(one.accept, calls, True, count) != RIGHT:
                failing.append(one.id)
    assert failing == []


def test_staging_records_the_earlier_turns_and_the_state(store, models):
    story = load_stories()["farm"]
    earlier = (EarlierTurn(text="yyy", calls=(call("revise", [2], length="shorter"),)),)
    context = staged(case(earlier=earlier, interviewing=3, locked=(1,), sent=1), story, store, models)
    now = context.bench.story
    names = [turn.calls[0].name for turn in context.earlier]
    changed = [old.text != new.text for old, new in zip(story.passages, now.passages, strict=True)]
    assert names == ["tell_album", "revise"]
    assert changed == [False, True, False, False, False, False]
    assert (context.earlier[-1].undo_to, now.interviewing, now.passages[0].locked) == (1, story.photos[2].id, True)
    assert now.untold() == context.turn.photos != ()


def test_only_the_misses_show_a_request():
    results = [Result(case(), WRONG, "undo", 0.1), Result(case(text="yyy"), RIGHT, "ask", 0.1)]
    assert "1 of 2, 50.0%" in report(results, misses=False)
    assert "zzz" not in report(results, misses=False)
    assert "zzz" in report(results, misses=True)
    assert "yyy" not in report(results, misses=True)


def test_misses_need_a_split(capsys):
    with pytest.raises(SystemExit):
        main(["--misses"])
    assert "--misses needs --split" in capsys.readouterr().err
