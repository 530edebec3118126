import pytest

from evals import continuation
from evals.books import cases
from tests.jobs.shelves import write_books


@pytest.fixture
def books(tmp_path):
    return write_books(tmp_path)


def test_the_halves_share_no_book(books):
    assert [{case.book for case in cases(books, half, 9, 1)} for half in ("tune", "report")] == [{*"ac"}, {*"bd"}]


def test_a_tie_is_half_right():
    scores = [{"true": 0.9, "nearby": 0.05}, {"true": 0.95, "nearby": 0.95}]
    control = [{"true": 0, "nearby": 1}] * 2
    assert continuation.table(scores, control).endswith("| nearby | 2 | 75% (20–97) | 0% (0–66) | 50% (9–91) |")


@pytest.mark.parametrize(("options", "way"), [([], "by likelihood"), (["--judge"], "as a judge")])
def test_the_command_scores_through_the_writer(books, models, fake, monkeypatch, capsys, options, way):
    monkeypatch.setattr(continuation, "Models", lambda *_: models)
    continuation.main([str(books), "--pairs", "5", *options])
    printed = capsys.readouterr().out
    assert printed.startswith(f"fake, {way}, at commit")
    assert "| anywhere | 5 | 50%" in printed
    assert (bool(fake.requests), bool(fake.pairs)) == (bool(options), not options)


def test_a_folder_without_books_is_named(tmp_path):
    with pytest.raises(SystemExit, match="has no text that can be read"):
        continuation.main([str(tmp_path)])
