from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.training import voice
from jobs.training.books import Book
from jobs.training.job import Job
from jobs.training.voice_texts import texts_of
from story.errors import ModelError, RequestError
from story.settings import ModelChoice, Settings
from tests.backends import tiny_models as tiny


def book(seed, sentences, paragraph=3):
    random = Random(seed)
    told = [f"The {' '.join(random.choices(tiny.WORDS[4:16], k=9))}." for _ in range(sentences)]
    return Book(str(seed), (tuple(" ".join(told[at : at + paragraph]) for at in range(0, sentences, paragraph)),))


def job_in(folder, writer, steps=None):
    (folder / "out").mkdir()
    return Job(folder / "out", folder / "work", folder, Settings(profile="small", writer=writer), steps=steps)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 150), min_size=1, max_size=5), st.sampled_from([1, 3, 500]), st.integers(0, 9))
def test_any_shelf_with_enough_words_has_two_sides_that_share_nothing(sizes, paragraph, seed):
    books = [book(0, 210, paragraph), *(book(n, size, paragraph) for n, size in enumerate(sizes))]
    texts = texts_of(books, seed)
    assert len(texts.taught) >= 8
    assert len(texts.apart) >= 2
    assert not set(texts.taught) & set(texts.apart)
    assert all(0 < len(passage) <= 600 for passage in texts.taught + texts.apart)


def test_whole_books_are_kept_apart_or_else_the_end_of_a_diary():
    books = [book(n, 90) for n in range(3)]
    texts = texts_of(books, 0)
    assert "1 whole book" in texts.source
    assert any(set(texts.apart) == set(one.paragraphs) for one in books)
    diary = book(0, 600)
    texts = texts_of([diary], 0)
    assert ("end of the book" in texts.source, set(texts.apart)) == (True, set(diary.paragraphs[180:]))
    assert len(texts_of([book(n, 3) for n in range(70)], 0).taught) > 35, "a file for each short entry"


def test_too_little_text_and_a_writer_at_an_endpoint_are_refused_before_any_model_is_opened(tmp_path):
    job = job_in(tmp_path, ModelChoice(model="far", url="localhost:9"))
    with pytest.raises(RequestError, match=r"too little .* 1,500 words"):
        voice.train(job, [book(0, 150), book(0, 150)])
    with pytest.raises(ModelError, match="yours is at an endpoint"):
        voice.train(job, [book(0, 300)])


def test_the_saved_adapter_lowers_perplexity_on_unseen_text(tmp_path):
    job = job_in(tmp_path, ModelChoice(model=str(tiny.llama(tmp_path / "writer"))), steps=20)
    result = voice.train(job, [book(0, 240)])
    plain, tuned = (row["perplexity"].value for row in result.rows.values())
    assert (result.winner, result.gain.value) == ("trained", pytest.approx(1 - tuned / plain))
    assert sorted(path.name for path in job.out.iterdir()) == ["adapter_config.json", "adapter_model.safetensors"]
