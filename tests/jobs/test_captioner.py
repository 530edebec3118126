import json
from dataclasses import replace
from random import Random

import pytest

from backends.local.model import LocalModel
from backends.models import Models, Roles
from jobs.training.captioner import evaluation, split, train, tuning
from jobs.training.captioner.data import Described, described_photos
from jobs.training.captioner.metrics import scores
from jobs.training.captioner.stories import Case, Noisy, noisy_stories, turned
from jobs.training.job import Job
from story.errors import ModelError, RequestError
from story.settings import ModelChoice, Settings
from tests.backends import tiny_models
from tests.fake import FakeModel
from tools.looking import trained_look

OPPOSITES = {"old": "new", "small": "large", "cold": "icy", "empty": "full"}
NAMES = [f"{number}.jpg" for number in range(6)]


def retell(request):
    if request.primer:
        return f" the old {request.prompt.lower().removeprefix('a ').rstrip('.')} all through one cold evening."
    return OPPOSITES.get(request.prompt, "")


def writer_who(*first):
    writer = FakeModel()
    writer.script["passage"] += [*first, *[retell] * 200]
    return writer


def case_of(name, *descriptions):
    return Case(Described(name, name, None, descriptions), Noisy(source=descriptions[0], vivid="", text="A story."))


@pytest.fixture
def notes():
    return []


@pytest.fixture
def job(tmp_path, notes):
    for name in ("out", "work"):
        (tmp_path / name).mkdir()
    return Job(tmp_path / "out", tmp_path / "work", tmp_path / "home", Settings(profile="small"), note=notes.append)


def test_descriptions_are_read_as_people_save_them(albums, add):
    add("a.jpg", "b.JPG", "c.jpg", "sub/d.jpg", "sub/a.jpg", "e.jpg")
    wrapped = "A long paragraph about a harbour with many boats in it, which was\nwrapped by an editor."
    (albums / "a.txt").write_bytes("A café\r\na small boat\r\n\r\nA small boat.\r\n".encode("utf-16"))
    (albums / "b.JPG.txt").write_text(wrapped)
    labels = {"c.jpg": {"captions": ["One.", "Two."], "objects": []}, "sub\\d.jpg": "Three.", "./e.jpg": ["Four."]}
    (albums / "labels.json").write_text(json.dumps(labels | {"sub/a.jpg": "Five."}), "utf-8-sig")
    assert {one.name: one.descriptions for one in described_photos(albums)} == {
        "a.jpg": ("A café", "A small boat."),
        "b.JPG": (wrapped.replace("\n", " "),),
        "c.jpg": ("One.", "Two."),
        "e.jpg": ("Four.",),
        "sub/a.jpg": ("Five.",),
        "sub/d.jpg": ("Three.",),
    }


def test_what_cannot_be_used_is_named_before_any_model_loads(job, notes, albums, add):
    add("bare.jpg", "empty.jpg", "binary.jpg", "long.jpg", "odd.jpg", "cut.jpg", "good.jpg")
    (albums / "twin.jpg").write_bytes((albums / "good.jpg").read_bytes())
    (albums / "cut.jpg").write_bytes((albums / "cut.jpg").read_bytes()[:200])
    for name, text in {"empty": b"", "binary": bytes(range(20)), "long": b"word " * 151}.items():
        (albums / f"{name}.txt").write_bytes(text)
    labels = dict.fromkeys(["cut.jpg", "good.jpg", "twin.jpg", "gone.jpg"], "A boat.") | {"odd.jpg": 3}
    (albums / "labels.json").write_text(json.dumps(labels))
    with pytest.raises(RequestError, match="has 1 photo with a description, and at least 6"):
        train(job, albums)
    causes = dict(note.split(" is left out: ") for note in notes)
    expected = {
        "bare.jpg": "no description",
        "empty.jpg": "no description",
        "binary.jpg": "save it as UTF-8",
        "long.jpg": "150 words",
        "odd.jpg": "its entry in labels.json",
        "cut.jpg": "damaged",
        "twin.jpg": "the same photo as good.jpg",
        "'gone.jpg'": "no such photo",
    }
    assert causes.keys() == expected.keys()
    assert [name for name, cause in expected.items() if cause not in causes[name]] == []


@pytest.mark.parametrize(("text", "cause"), [("{", "is not JSON"), ("[]", "by its name"), ("[" * 9999, "is not JSON")])
def test_bad_labels_are_refused(job, albums, text, cause):
    (albums / "labels.json").write_text(text)
    with pytest.raises(RequestError, match=cause):
        train(job, albums)


def test_a_file_and_a_vision_model_at_an_endpoint_are_refused(job, albums, add):
    add("a.jpg")
    with pytest.raises(RequestError, match="not a folder"):
        train(job, albums / "a.jpg")
    remote = Settings(vision=ModelChoice(model="far", url="http://model.invalid/v1"))
    with pytest.raises(ModelError, match="far is at an endpoint"):
        train(replace(job, settings=remote), albums)


def test_adjectives_are_turned_once_and_their_articles_follow():
    opposites = OPPOSITES | {"new": "old", "boat": "car", "warm": ""}
    text = "An old boat lay by a new hut on a cold, empty and warm beach."
    assert turned(text, opposites) == "A new boat lay by an old hut on an icy, full and warm beach."


async def test_a_story_that_copies_strays_or_has_nothing_to_turn_is_written_again(job, notes):
    photo = case_of("a.jpg", "A small boat on a river beside a bridge.").photo
    copy, stray = " a small boat on a river beside a bridge.", " an old film."
    writer = writer_who(copy, stray, " the boat pass under the bridge and down the river.")
    (case,) = await noisy_stories(job, writer, [photo])
    assert case.story.text.endswith(" the new large boat on a river beside a bridge all through one icy evening.")
    assert await noisy_stories(replace(job, seed=1), writer_who(*[stray] * 4), [photo]) == []
    assert notes == ["a.jpg is left out: in 4 tries, the writer made no usable story of it."]


async def test_stories_are_written_once_unless_their_description_changes(job):
    photos = [case_of(name, "A boat on a river.").photo for name in NAMES]
    first = await noisy_stories(job, writer_who(), photos)
    writer = writer_who()
    again = await noisy_stories(job, writer, [*photos[:-1], replace(photos[-1], descriptions=("A cat on a mat.",))])
    assert again[:-1] == first[:-1]
    assert [request.prompt for request in writer.requests] == ["A cat on a mat."]


def test_the_measures_are_those_of_the_coco_evaluation():
    """The figures are from pycocoevalcap 1.2."""
    references = [
        ["A brown bear sits on the grass.", "a large bear in a field", "The bear is sitting on green grass"],
        ["Two boats on a river.", "A river with two small boats on it."],
        ["A man rides a horse on the beach."],
    ]
    found = scores(["A brown bear sits on green grass.", "two boats, two boats on a lake", "A man"], references)
    assert (found.bleu_1, found.bleu_4, found.rouge_l, found.cider) == pytest.approx(
        (52.459, 39.538, 63.514, 244.683), abs=0.01
    )
    assert scores(["", "...", ""], references).cider == 0


def test_copying_the_story_s_source_pays_only_where_there_is_no_other_description(job):
    apart = [case_of("a", "Brown bear sitting down.", "An animal."), case_of("b", "Two boats passing by.", "Ships.")]
    copied = [case.story.source for case in apart]
    rows = [evaluation.UNTUNED, evaluation.STORYLESS, evaluation.AWARE, evaluation.CONTROL]
    several = evaluation.compared(job, dict.fromkeys(rows, copied), 4, apart)
    assert several.rows[evaluation.AWARE]["BLEU-1"].value == 0
    assert several.rows[evaluation.AWARE]["CIDEr on the source"].value == pytest.approx(1000)
    assert "only one description" not in " ".join(several.notes)
    single = evaluation.compared(job, dict.fromkeys(rows, copied), 1000, [case_of(one, one) for one in copied])
    assert single.rows[evaluation.AWARE]["BLEU-1"].value == pytest.approx(100)
    assert "2 of the 2 photos, with only one description" in " ".join(single.notes)
    assert "smoke test" not in " ".join(single.notes)


@pytest.mark.parametrize("seed", range(5))
def test_no_photo_is_on_both_sides_whatever_their_order(seed):
    cases = [case_of(str(number), "A boat.") for number in range(Random(seed).randrange(6, 60))]
    taught, apart = split(cases, seed)
    assert sorted(taught + apart, key=cases.index) == cases
    assert len(apart) == len(cases) // 3
    assert split(cases[::-1], seed) == (taught, apart) != split(cases, seed + 1)


@pytest.fixture
def vision(tmp_path, monkeypatch):
    model = LocalModel(tiny_models.idefics3(tmp_path / "tiny"), "tiny")

    async def load(_models, _report=None):
        return Roles(model, writer_who())

    monkeypatch.setattr(Models, "load", load)
    return model


@pytest.fixture
def data(albums, add):
    add(*NAMES)
    (albums / "labels.json").write_text(json.dumps(dict.fromkeys(NAMES, "the cat sat on a mat")))
    return albums


def test_a_tiny_model_learns_the_descriptions_and_the_control_sees_other_photos(job, vision, data, monkeypatch):
    asked = []

    def spy(model, how, story):
        asked.append((model.name, how.picture.key, story))
        return trained_look(model, how, story)

    monkeypatch.setattr(evaluation, "trained_look", spy)
    monkeypatch.setattr(tuning, "_RATE", 0.02)
    comparison = train(replace(job, steps=40), data)
    untuned, storyless, aware, control = (asked[start : start + 2] for start in range(0, 8, 2))
    assert len({row[0][0] for row in (untuned, storyless, aware)}) == 3
    assert [one[1:] for one in untuned] == [one[1:] for one in storyless] == [(key, "") for _, key, _ in aware]
    assert control == [(name, other[1], story) for (name, _, story), other in zip(aware, aware[::-1], strict=True)]
    for sample in json.loads((job.out / "captions.json").read_text()):
        assert sample[evaluation.AWARE] == sample[evaluation.STORYLESS] == "the cat sat on a mat"
        assert sample[evaluation.UNTUNED] != "the cat sat on a mat"
    assert "smoke test: it learnt from 4 photos" in " ".join(comparison.notes)


def test_a_second_run_reads_no_photo_for_training_again(job, notes, vision, data, monkeypatch):
    first = train(replace(job, steps=2), data)
    monkeypatch.delattr(tuning.TopLayers, "examples")
    assert train(replace(job, steps=2), data) == first
    assert sum(note.startswith("Resuming") for note in notes) == 2
