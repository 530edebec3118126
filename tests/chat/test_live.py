from hypothesis import given, settings
from hypothesis import strategies as st

from chat.live import Live
from story.events import Drafting, Progress, Saved
from story.photo import Photo
from story.story import Passage, Story

PHOTOS = tuple(Photo(id=name, name=name, width=4, height=3) for name in "ab")


def told(texts):
    passages = tuple(Passage(id=photo, photos=(photo,), text=text) for photo, text in texts.items())
    return Saved(Story(photos=PHOTOS, passages=passages))


def test_saving_a_passage_ends_its_draft_and_no_other():
    live = Live()
    live.note(Drafting("a", "We"))
    live.note(Drafting("b", "They"))
    live.news()
    live.note(told({"a": "We went."}))
    assert live.news()["drafts"] == {"a": None}
    assert live.whole()["drafts"] == {"b": "They"}


def test_a_growing_draft_does_not_send_the_story_again():
    live = Live()
    live.note(told({"a": "We went."}))
    live.news()
    live.note(Drafting("b", "They"))
    assert live.news() == {"drafts": {"b": "They"}}
    assert live.news() == {}


names, texts = st.sampled_from("ab"), st.sampled_from(["One.", "Two."])
events = st.one_of(
    st.builds(Drafting, names, texts),
    st.builds(Progress, names, st.integers(0, 2)),
    st.dictionaries(names, texts).map(told),
)


@settings(derandomize=True)
@given(st.lists(st.lists(events, max_size=3), min_size=1, max_size=6))
def test_the_news_adds_up_to_what_a_late_tab_is_given(frames):
    live, page = Live(), {"drafts": {}, "book": None}
    for frame in frames:
        for event in frame:
            live.note(event)
        news = live.news()
        page |= news | {"drafts": page["drafts"] | news.get("drafts", {})}
    assert page | {"drafts": {photo: text for photo, text in page["drafts"].items() if text}} == live.whole()
