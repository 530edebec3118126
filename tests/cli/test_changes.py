import pytest

from cli.changes import changes
from cli.render import as_numbered
from story.photo import Photo
from story.story import Passage, Story

A, B, C = (Photo(id=name, name=f"{name}.jpg", width=1, height=1) for name in "abc")
FIRST = Passage(photos=("a",), text="We set out early with Ana.")
LAST = Passage(photos=("c",), text="We came home late.")
STORY = Story(title="A walk", photos=(A, B, C), passages=(FIRST, LAST))


def test_a_passage_bears_the_number_of_its_photo():
    assert changes(Story(), STORY) == "A walk\n\n[1] a.jpg\nWe set out early with Ana.\n\n[3] c.jpg\nWe came home late."


@pytest.mark.parametrize(
    ("last", "shown"),
    [
        (LAST, ""),
        (LAST.but(text="We came home early."), "[3] c.jpg\nWe came home [-late-]{+early+}."),
        (LAST.but(text="Night had fallen by then."), "[3] c.jpg\nNight had fallen by then."),
        (LAST.but(locked=True), "[3] c.jpg (locked)"),
    ],
)
def test_only_the_passage_that_changed_is_shown(last, shown):
    assert changes(STORY, STORY.with_passages([last])) == shown


def test_title_order_and_removals_take_a_line_each():
    after = Story(title="Home", photos=(C, B), passages=(LAST,))
    assert changes(STORY, after) == "Title: Home\n\nTaken out: a.jpg\n\nOrder: [1] c.jpg, [2] b.jpg"


def test_a_story_told_anew_is_shown_whole():
    after = STORY.with_passages([FIRST.but(text="Dawn broke."), LAST.but(text="Night fell.")])
    assert changes(STORY, after) == as_numbered(after)
