from random import Random

import pytest

from jobs.training.books import Book, chapters, in_folder, on_shelf, split_by_book, split_by_ending
from jobs.training.pairs import cases
from story.errors import NotFoundError
from tests.cli.conftest import library  # noqa: F401
from tests.jobs.shelves import paragraph, place, write_books


def random_book(random, name):
    sizes = [random.randint(1, 14) for _ in range(random.randint(1, 5))]
    return Book(name, tuple(tuple(paragraph(name, n, i) for i in range(size)) for n, size in enumerate(sizes)))


def test_headings_divide_a_book_and_captions_are_left_out():
    read = ["THE FOX", "It _ran_ off.", "[Picture: a fox]", "“NO!”", "# Chapter 2", "It came back."]
    assert chapters(read) == (("It ran off.", "“NO!”"), ("It came back.",))


def test_a_copy_counts_once_and_a_bad_file_is_named(tmp_path):
    write_books(tmp_path, "ab")
    (tmp_path / "copy.md").write_bytes((tmp_path / "a.txt").read_bytes())
    (tmp_path / "empty.txt").touch()
    notes = []
    assert [book.title for book in in_folder(tmp_path, notes.append)] == ["a", "b"]
    assert notes == ["empty.txt is left out: the file is empty."]


def test_a_shelf_is_read_again_from_its_files_or_else_from_the_sentences_kept(library, store, tmp_path):  # noqa: F811
    folder = tmp_path / "Fairy-Tale"
    folder.mkdir()
    lines = {
        name: [f"The {name} walked slowly down to the {end} in the cold rain." for end in ("river", "mill")]
        for name in ("fox", "hen")
    }
    for name, own in lines.items():
        (folder / f"{name}.txt").write_text(" ".join(own))
    assert library("add", folder).status == 0
    assert on_shelf(store.shelves, "fairy tale") == in_folder(folder, print)

    moved = (folder / "hen.txt").rename(tmp_path / "hen.txt")
    assert on_shelf(store.shelves, "Fairy-Tale")[1] == Book("hen", (tuple(lines["hen"]),), whole=False)
    assert "Relabelled" not in library("add", moved).err
    (folder / "fox.txt").write_text("Another book has taken its place.")
    assert [book.whole for book in on_shelf(store.shelves, "fairy tale")] == [False, True]
    with pytest.raises(NotFoundError, match="The shelves are fairy tale"):
        on_shelf(store.shelves, "gothic")


@pytest.mark.parametrize("seed", range(20))
def test_splits_lose_nothing_and_share_nothing(seed):
    random = Random(seed)
    books = [random_book(random, f"b{n}") for n in range(random.randint(2, 9))]
    taught, apart = split_by_book(books, seed)
    assert taught
    assert apart
    assert sorted(taught + apart, key=books.index) == books
    starts, endings = ({book.title: book.paragraphs for book in part} for part in split_by_ending(books))
    for book in books:
        assert endings[book.title]
        assert starts.get(book.title, []) + endings[book.title] == book.paragraphs


@pytest.mark.parametrize("seed", range(20))
def test_the_true_paragraph_is_the_next_and_no_misplaced_one_is_in_sight(seed):
    random = Random(seed)
    books = [random_book(random, f"b{n}") for n in range(5)]
    chosen = cases(books, 40, seed)
    assert len(chosen) > 7
    assert chosen[:7] == cases(books, 7, seed)
    assert len({(case.book, case.true) for case in chosen}) == len(chosen)
    for case in chosen:
        (chapter, index), true = place(case.before)[-1], place(case.true)[0]
        anywhere, nearby, hard = (place(case.misplaced[kind]) for kind in ("anywhere", "nearby", "hard"))
        assert all(f" {case.book} " in text for text in case.texts.values())
        assert true == (chapter, index + 1)
        assert nearby[0][0] == chapter
        assert not {anywhere[0], nearby[0]} & {true, *place(case.before)}
        assert hard == [true, anywhere[0]]


def test_a_refrain_is_never_its_own_negative():
    chapter = tuple(paragraph("a", 0, index if index % 2 else 0) for index in range(30))
    chosen = cases([Book("a", (chapter,))], 99, 0)
    assert chosen
    assert not any(case.true in case.misplaced.values() for case in chosen)
