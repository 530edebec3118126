import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.quality import objects, wording
from evals.quality.baselines import numbered
from evals.quality.inventions import inventions
from evals.quality.report import marked
from evals.quality.scoring import continuity, transport
from jobs.intervals import clustered, wilson


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("Two puppies slept on the sofa.", {"dog", "couch"}),
        ("I ate a hot dog beside my teddy bear.", {"hot dog", "teddy bear"}),
        ("We waited at the train station, by the bus stop.", set()),
        ("An orange cat sat under a sky that turned orange.", {"cat"}),
        ("The sky was all pinks and oranges.", set()),
        ("I peeled an orange.", {"orange"}),
        ("The remote lay there.", {"remote"}),
        ("It was a remote valley.", set()),
        ("There were no cars, only a bus.", {"bus"}),
        ("We didn’t see any birds.", set()),
        ("I couldn't help noticing the birds.", {"bird"}),
        ("I felt free as a bird, and he ate like a horse.", set()),
        ("I couldn't bear it, and watched the sun sink at six o'clock.", set()),
        ("A bear stood by the sink.", {"bear", "sink"}),
        ("My brother Theo and I walked with our friends.", set()),
        ("A woman held a baby elephant's ball.", {"person", "elephant", "sports ball"}),
        ("No one minded the dog, and we didn't wake the cat.", {"dog", "cat"}),
        ("No one saw a dog.", set()),
        ("I half expected a bear, and we hoped to see some zebras.", set()),
        ("As expected, a bear came, and I hoped the dog would stay.", {"bear", "dog"}),
        ("Knives, benches and wine glasses.", {"knife", "bench", "wine glass"}),
    ],
)
def test_only_things_said_to_be_there_are_mentions(text, things):
    assert {mention.thing for mention in objects.mentions(text)} == things


def test_the_table_has_every_coco_class():
    assert len(set(objects.vocabulary().values()) - {"-"}) == 80


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ('At 9 we met Dr. Lee. "Look!" she said. I took a picture, and we had had enough.', set()),
        ("We walked up to the", {"broken"}),
        ("We walked up to the. It was late.", {"broken"}),
        ('He said, "Come along.', {"broken"}),
        ("We saw the the gate.", {"broken"}),
        ("The image shows a gate.", {"caption-speak"}),
        ("A hill rose in the background.", {"caption-speak"}),
        ("I couldn’t help but smile.", {"stock"}),
        ("We sat by the lake. Later we sat by the lake.", {"within"}),
    ],
)
def test_faults_of_one_passage(text, kinds):
    assert {fault.kind for fault in wording.faults([text])[0]} == kinds


@pytest.mark.parametrize(
    "text",
    [
        "We stood by the bench with.",
        "A dog sat next to.",
        "The cat was.",
        "It was late and the old boats were.",
        "He had his glove on, and behind him.",
        "We walked on...",
        "It rained. We walked on…",
    ],
)
def test_a_sentence_that_stops_short_is_broken(text):
    assert [fault.kind for fault in wording.faults([text])[0]] == ["broken"]


@pytest.mark.parametrize(
    "text",
    [
        "I would have liked to, but I didn't.",
        "It was hard to tell what it was.",
        "I didn't want to.",
        "There was nothing to write with.",
        "She was the friend I came with.",
        "I wasn't hungry, but the cat was.",
        "And there it was.",
        "Who did you go with?",
        "Hills rose ahead of us, and behind us.",
        "He had his glove on.",
    ],
)
def test_a_sound_sentence_may_end_on_a_small_word(text):
    assert wording.faults([text]) == [[]]


@pytest.mark.parametrize(
    ("text", "relatives"),
    [
        ("He waved to his father.", ["his father"]),
        ("A mother and her son sat down.", ["A mother", "her son"]),
        ("The boy's aunt fed a dog.", ["boy's aunt"]),
        ("A calf followed its mother. The foal stood by her mother.", []),
        ("A mother and her cub met a mother duck and the lamb's mother.", []),
        ("A child waved to a family.", []),
    ],
)
def test_anyones_relative_counts_but_an_animals(text, relatives):
    assert [text[start:end] for _, start, end in inventions(text, [], "")] == relatives


def test_the_later_of_two_passages_is_at_fault():
    found = wording.faults(
        ["We walked to a gate in the old wall.", "We walked to town.", "Ivy hid a gate in the old barn."]
    )
    assert [{fault.kind for fault in faults} for faults in found] == [set(), {"opening"}, {"across"}]


def test_only_what_was_not_given_is_invented():
    text = "Theo, Ana and my little brother met Mom and my cousin in Arezzo, far from Paris. A mother waved."
    tags = {"Theo": "PER", "Ana": "PER", "Mom": "PER", "Arezzo": "LOC", "Paris": "LOC"}
    entities = [(tag, text.index(word), text.index(word) + len(word)) for word, tag in tags.items()]
    found = inventions(text, entities, "With my brother Theo and my mother. Arezzo Italy")
    assert [(kind, text[start:end]) for kind, start, end in found] == [
        ("name", "Ana"),
        ("place", "Paris"),
        ("relative", "my cousin"),
    ]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["İ", "dog", " ", "The image", ".", '"', "\n", "<b>", "no ", "é"])).map("".join))
def test_marks_lie_in_the_text_and_lose_none_of_it(text):
    faults = wording.faults([text, text])[1]
    assert all(0 <= fault.start < fault.end <= len(text) for fault in faults)
    assert all(text[start:end] == "dog" for _, start, end in objects.mentions(text))
    assert "".join(piece for piece, _ in marked(text, faults)) == text


@pytest.mark.parametrize(
    ("reply", "texts"),
    [
        ("Here it is:\n1. One\nmore.\n\n**2.** Two.\n3. Three.\n4. Four.", ["One more.", "Two.", "Three."]),
        ("1. One.\n3. Three.", ["One.", "", "Three."]),
        ("1. One.\n\nTwo.", ["One.", "Two.", ""]),
        ("", ["", "", ""]),
    ],
)
def test_a_whole_story_is_parted_by_photo(reply, texts):
    assert numbered(reply, 3) == texts


def test_intervals():
    assert wilson(17, 72) == pytest.approx((0.153, 0.346), abs=0.001)
    assert wilson(0, 10) == pytest.approx((0, 0.278), abs=0.001)
    assert clustered([[1, 2]]) is None
    assert clustered([[0] * 50, [1] * 50]) == (0, 1)


def test_transport_costs_one_minus_cosine():
    assert transport(np.eye(2), np.eye(2)[::-1]) == 0
    assert transport(np.eye(2), np.eye(2)[[0, 0, 0]]) == pytest.approx(0.5)


def test_continuity_is_the_share_of_orders_that_the_real_one_beats():
    seams = np.zeros((4, 3))
    assert continuity(seams) == 0.5
    seams[[3, 0, 1], [0, 1, 2]] = 1
    assert continuity(seams) == 1
    assert continuity(-seams) == 0
