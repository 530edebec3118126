"""A picture or a book of the library, as the command line shows and names it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cli.output import one_line
from store.library import LibraryPicture
from story.errors import NotFoundError
from story.shelf import ShelfBook

_ID_SHOWN, _ID_FEWEST = 12, 4


@dataclass(frozen=True)
class Item:
    kind: str
    id: str
    file: str
    name: str
    about: str
    fields: dict[str, object]

    @classmethod
    def picture(cls, one: LibraryPicture) -> "Item":
        caption = "(not described yet)" if one.caption is None else one.caption or "(nothing to see)"
        photo = one.photo
        return cls("picture", photo.id, photo.name, photo.name, caption, {"caption": one.caption, "credit": one.credit})

    @classmethod
    def book(cls, one: ShelfBook) -> "Item":
        about = f"{one.credit} ({one.genre}, {one.words:,} words)"
        return cls("book", one.id, one.file, one.title, about, one.model_dump(exclude={"id", "file", "source"}))

    @property
    def record(self) -> dict[str, object]:
        return {"kind": self.kind, "id": self.id, "file": self.file, **self.fields}

    @property
    def line(self) -> str:
        return "  ".join(map(one_line, [self.id[:_ID_SHOWN], self.file, self.about]))


def named(items: Sequence[Item], name: str) -> Item:
    matches = [one for one in items if one.file == name]
    matches = matches or [one for one in items if one.kind == "book" and one.name.casefold() == name.casefold()]
    matches = matches or [one for one in items if len(name) >= _ID_FEWEST and one.id.startswith(name)]
    if not matches:
        raise NotFoundError(f"Nothing was removed: the library has no {name!r}. See `talewright library list`.")
    if len(matches) > 1:
        kinds = " and ".join(dict.fromkeys(f"{one.kind}s" for one in matches))
        raise NotFoundError(f"Nothing was removed: {name!r} could be {len(matches)} {kinds}. Give the id of one.")
    return matches[0]
