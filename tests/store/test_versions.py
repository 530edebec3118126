from datetime import UTC, datetime
from random import Random

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from store.schema import versions
from story.base import new_id
from story.story import Passage, Story
from story.turn import Turn

PIECES = st.sampled_from(["The fox ran down to the river.", ", and then she swam,", '["a", 1]', "…𝒳", ".", "\\", "\0"])
TEXTS = st.lists(st.lists(PIECES, max_size=8).map("".join), max_size=5)


def save(store, conversation, number, story):
    fields = {"id": new_id(), "created": datetime.now(UTC), "text": "", "version": "", "status": "done"}
    return store.save(Turn(conversation=conversation, number=number, parent=number - 1 or None, **fields), story)


def story_of(texts):
    return Story(passages=tuple(Passage(id=str(place), text=text) for place, text in enumerate(texts)))


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=3, max_size=16), st.data())
def test_every_version_comes_back_whole_after_its_drafts_and_in_a_branch(store, turns, data):
    conversation = store.open_conversation()
    for number, drafts in enumerate(turns, 1):
        for texts in drafts:
            save(store, conversation, number, story_of(texts))
    wanted = [story_of(texts) for _, texts in turns]
    assert list(store.stories(conversation)) == wanted
    branch = store.branch(conversation, number := data.draw(st.integers(1, len(turns))))
    store._let_go(conversation, None)
    assert [store.story(turn) for turn in store.turns(branch)] == wanted[:number]


def test_a_story_that_gains_a_page_a_turn_takes_little_more_room_for_each(store):
    conversation, random, pages, sizes = store.open_conversation(), Random(1), [], []
    for number in range(1, 201):
        pages.append(" ".join(f"{random.randbytes(30).hex()}." for _ in range(5)))
        last = save(store, conversation, number, story_of(pages))
        if number % 100 == 0:
            with store._database.reading() as connection:
                sizes.append(connection.scalar(select(func.sum(func.length(versions.c.body)))))
    whole = len(story_of(pages).model_dump_json(exclude_defaults=True))
    print(f"\nVersions after 100 and 200 turns: {sizes} characters. The last story alone: {whole}.")
    assert store.story(last) == story_of(pages)
    assert sizes[1] < 2.4 * sizes[0]
    assert sizes[1] < 6 * whole
