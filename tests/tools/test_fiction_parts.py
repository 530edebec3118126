import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from story.cast import Character
from story.declining import declines
from story.fiction import Fiction, Part, Scene
from story.photo import page
from story.story import Passage, Story
from story.text import sentences
from tools.fiction import editing
from tools.fiction.looks import flights, mended
from tools.fiction.named import characters_in
from tools.fiction.replies import plain
from tools.fiction.rules import SceneRules
from tools.fiction.seeing import looks_in
from tools.fiction.wishes import wished
from tools.fiction.work import in_own_words

ADA = Character(name="Ada", kind="fox", pronoun="she", persona={"looks": "Ada has red hair and green eyes."})
BEN = Character(name="Ben", kind="bear", pronoun="he", persona={"looks": "Ben's coat is blue."})


@pytest.mark.parametrize(
    ("message", "idea"),
    [
        ("Write me a story about this fox", ""),
        ("Now as a bedtime story", ""),
        ("Make something up", ""),
        ("Write a fairy tale from these photos", ""),
        ("Now as a bedtime story, with her as the hero", ""),
        ("Tell me a story set in Venice with two rival bakers", "Set in Venice with two rival bakers."),
        ("Could you write a story of a fox and a crow?", "A fox and a crow?"),
        ("A story about a king. He must tell the truth.", "A king. He must tell the truth."),
        ("Write a story about a dog. Make him afraid of water.", "A dog. He is afraid of water."),
        ("Keep going, a storm arrives", "A storm arrives."),
        ("Write a story of about 900 words about a lost kite, please", "A lost kite."),
        ("Tell a tale about two rivals, in the third person. They share a boat.", "Two rivals. They share a boat."),
    ],
)
def test_the_idea_is_the_message_less_the_request(message, idea):
    assert wished(Story(), message).fiction.idea == idea


def test_how_to_tell_it_is_not_read_from_what_it_is_about():
    story = wished(Story(), "Write a story about a sad wizard who never finishes and knows only 20 words")
    assert (story.brief.tone, story.fiction.open_ended, story.fiction.words) == ("", False, None)
    story = wished(Story(), "A funny fable about a crow, 300 words, for kids. Make it rhyme. No wolves. Don't end yet.")
    assert (story.fiction.idea, story.fiction.genre, story.fiction.words) == ("A crow.", "fable", 300)
    assert (story.brief.wish, story.brief.avoid, story.fiction.open_ended) == (
        "Make it rhyme. No wolves.",
        ("wolves",),
        True,
    )
    assert story.brief.tone
    assert story.brief.audience


def test_what_a_chatting_writer_adds_is_taken_off():
    reply = "Sure, here is the scene:\n\n## One\n‘I can’t sleep,’ she said. It said *Closed*.\n\nWould you like more?"
    assert plain(reply).strip() == "“I can’t sleep,” she said. It said Closed."
    assert declines("I’m sorry, but I can’t help with that request.")
    assert not declines("I can't help it. I love cheese.")
    assert not declines('"I won\'t write that letter," I said.')


@pytest.mark.parametrize(
    ("idea", "cast"),
    [
        ("Puff the dragon.", [("Puff", "dragon")]),
        ("An old owl who snores.", [("", "old owl")]),
        ("A storm on Mars at Christmas.", []),
        ("A cat called luna.", [("Luna", "cat")]),
        ("Ada and her neighbour Ben, a bear who snores.", [("Ada", ""), ("Ben", "bear")]),
        ("My cat Tom.", [("Tom", "cat")]),
        ("Émile the snail goes to Paris.", [("Émile", "snail")]),
        ("A boy who has a dog called Rex.", [("", "boy"), ("Rex", "dog")]),
        ("Ada, who lives with a cat named Tom.", [("Ada", ""), ("Tom", "cat")]),
        ("A prince. His name is Leo.", [("Leo", "prince")]),
        ("Ada and Ben, two neighbours who hate each other.", [("Ada", ""), ("Ben", "")]),
    ],
)
def test_the_cast_of_an_idea(idea, cast):
    assert [(one.name, one.kind) for one in characters_in(idea)] == cast


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Ada shook her long black hair.", "Ada shook her long red hair."),
        ("Ada's eyes were brown.", "Ada's eyes were green."),
        ("Ben wore a red coat.", "Ben wore a blue coat."),
        ("Ben the fox laughed.", "Ben the bear laughed."),
        ("Ada's ginger hair shone.", None),
        ("The queen shook her black hair.", None),
        ('"My black hair is wet," said the crow to Ada.', None),
    ],
)
def test_looks_are_mended(text, right):
    assert mended(text, [ADA, BEN], None) == (right or text)


def test_a_hero_on_foot_does_not_fly_unless_the_premise_says_so():
    assert flights("Ada uses her sharp beak.", ADA, False, "") == [0]
    assert flights("Then I flew home.", ADA, True, "") == [5]
    assert not flights("Then I flew home.", ADA, True, "A fox who learns to fly")
    assert not flights("The crow flew at Ada with its beak.", ADA, False, "")


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("I knew I was a good friend.", {"no event"}),
        ("I was so happy to see the kettle on the stove.", {"a repeat"}),
        ("Later we ran all the way to the harbour.", {"a repeat"}),
        ("The scene before: a door opened.", {"The scene before:"}),
        ("A kettle whistled on the stove.", set()),
    ],
)
def test_a_small_writer_is_kept_from_going_in_circles(sentence, claims):
    first, second = page(), page()
    told = Passage(photos=(first.id,), text="They ran all the way to the harbour.")
    story = Story(photos=(first, second), passages=(told,), fiction=Fiction(cast=(ADA,)))
    rules = SceneRules(story, second, story.brief, "Ada", ends=False)
    assert {fault.check.claim for fault in rules.faults(sentence, ["I was so glad."])} == claims


def test_looks_come_from_the_picture_without_the_pose():
    seen = "The fox has a long body, a short tail, and a bushy tail. The fox is standing on a log."
    assert looks_in(ADA.but(seen=seen)) == "Ada has a long body and a bushy tail."


def test_a_trait_in_the_heros_own_words():
    assert in_own_words("Ada always licks her paw when she is afraid.", ADA) == "I always lick my paw when I am afraid."


def test_speech_is_one_sentence_with_its_speaker():
    text = '"Stop. Who is there?" Ada asked. Nobody spoke.\n“Go. Now.” She went.'
    assert sentences(text) == ['"Stop. Who is there?" Ada asked.', "Nobody spoke.", "“Go. Now.”", "She went."]


EDITS = st.lists(st.tuples(st.sampled_from(["add", "remove", "move", "part", "swap"]), *[st.integers(0, 20)] * 2))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(EDITS)
def test_passages_follow_their_scenes_through_any_edits(edits):
    pages = [page() for _ in range(6)]
    parts = [Part(text="P", scenes=tuple(Scene(id=one.id, text=one.id) for one in pages[i : i + 2])) for i in (0, 2, 4)]
    passages = tuple(Passage(photos=(one.id,), text=one.id) for one in pages)
    story = Story(photos=tuple(pages), passages=passages, fiction=Fiction(outline=tuple(parts)))
    for edit, one, other in edits:
        count = len(story.fiction.scenes())
        if edit == "add":
            story = editing.scene_added(story, one + 1, None, "New.")
        elif edit == "remove" and count > 1:
            story = editing.scene_removed(story, one % count)
        elif edit == "move":
            story = editing.scene_moved(story, one % count, other + 1)
        elif edit == "part":
            story = editing.part_moved(story, one % len(story.fiction.outline), other + 1)
        elif edit == "swap":
            story = story.in_order(story.photos[::-1])
        assert len(story.fiction.scenes()) == count + (edit == "add") - (edit == "remove" and count > 1)
        assert [p.text for p in story.passages] == [s.text for s in story.fiction.scenes() if s.text != "New."]
