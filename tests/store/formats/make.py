"""Writes the fixtures of today's formats, each with a record of what it holds. One that exists is left as it is.

Run it as: python -m tests.store.formats.make
"""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ExifTags, Image, ImageDraw
from pydantic import TypeAdapter

from store.archive import export_conversation
from store.archive_file import FORMAT, Manifest
from store.library import LibraryPicture
from store.schema import REVISION, metadata
from store.settings import save_settings
from store.store import Store
from story.cast import Character
from story.settings import ModelChoice, Settings
from story.shelf import ShelfBook
from story.story import Story
from story.turn import ToolCall, Turn
from tests.fake import FakeModel, FakeModels
from tests.pictured import stock
from tests.shelved import shelve
from tests.store.making import repack
from tests.store.steered import steer
from tests.talk import Talk

FOLDER = Path(__file__).parent
STORE = FOLDER / f"store-{REVISION}.zip"
ARCHIVE = {kind: FOLDER / f"format-{FORMAT}-{kind}.talewright" for kind in ("memoir", "fiction")}


def archive_shape():
    return _fields(Manifest | Turn | Story)


def store_shape():
    tables = {name: " ".join(column.name for column in table.columns) for name, table in metadata.tables.items()}
    return tables | _fields(Turn | Story | Character | LibraryPicture | ShelfBook)


def _fields(kinds):
    """The names of every record's fields, with the values of those that are one of a list."""
    records = TypeAdapter(kinds).json_schema()["$defs"]
    return {
        name: " ".join(sorted("|".join([field, *_choices(schema)]) for field, schema in record["properties"].items()))
        for name, record in records.items()
        if "properties" in record
    }


def _choices(schema):
    return sorted(str(value) for one in schema.get("anyOf", [schema]) for value in one.get("enum", ()))


def in_conversation(store, conversation):
    turns = store.turns(conversation)
    stories = [story.model_dump(mode="json") for story in store.stories(conversation)]
    return {
        "about": store.conversation(conversation).model_dump(mode="json", include={"title", "turns", "rating"}),
        "turns": [turn.model_dump(mode="json", exclude={"conversation", "version", "files"}) for turn in turns],
        "stories": stories,
    }


def held(store):
    return {
        "conversations": {one.id: in_conversation(store, one.id) for one in store.conversations()},
        "characters": [one.model_dump(mode="json") for one in store.characters.all()],
        "pictures": [one.model_dump(mode="json") for one in store.library.pictures()],
        "books": [one.model_dump(mode="json") for one in store.shelves.books()],
        "words": {genre: store.shelves.counts(genre).total() for genre in store.shelves.genres()},
    }


def _drawn(path, colour, hour):
    picture, exif = Image.new("RGB", (64, 48), colour), Image.Exif()
    ImageDraw.Draw(picture).ellipse((hour, 8, hour + 20, 28), "white")
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2024:05:04 {hour:02}:00:00"
    path.parent.mkdir(exist_ok=True)
    picture.save(path, exif=exif)
    return path


async def _fill(store, scratch):
    models = FakeModels(FakeModel())
    memoir, fiction = Talk(store, models), Talk(store, models)
    memoir.id, fiction.id = "memoir", "fiction"
    for name, colour, hour in [("a", "tomato", 9), ("b", "teal", 13), ("c", "gold", 18)]:
        _drawn(scratch / "album" / f"{name}.jpg", colour, hour)
    await steer(memoir, scratch / "album")
    store.rename("memoir", "Our walk")
    await memoir.say("/rate 4 3 5 loved the ending")
    await shelve(store, models, scratch)
    await stock(store, models, scratch / "library", "badger by a mill")
    hero = ToolCall(name="persona", args={"name": "Ada", "photos": [1]})
    await fiction.say("This is Ada", _drawn(scratch / "ada.jpg", "plum", 7), calls=(hero,))
    await fiction.say("Write a 200-word story about Ada, who cannot sleep")
    await fiction.say("Save Ada", calls=(ToolCall(name="persona", args={"action": "save", "name": "Ada"}),))
    await fiction.say('Call it "Wide Awake"')
    save_settings(store.home, Settings(writer=ModelChoice(model="a-writer", url="http://127.0.0.1:11434/v1")))


def _record(fixture, shape, content):
    text = json.dumps({"shape": shape, "content": content}, ensure_ascii=False, separators=(",", ":"))
    fixture.with_suffix(".json").write_text(f"{text}\n", encoding="utf-8")


def main():
    with TemporaryDirectory() as scratch:
        home = Path(scratch) / "home"
        with closing(Store(home)) as store:
            asyncio.run(_fill(store, Path(scratch)))
            for book in store.shelves.books():
                store.shelves.relabel(book.but(source=f"books/{book.file}"))  # No path of this machine.
            content = held(store)
            for kind, fixture in ARCHIVE.items():
                if not fixture.exists():
                    export_conversation(store, kind, fixture)
                    _record(fixture, archive_shape(), content["conversations"][kind])
        if not STORE.exists():
            files = [path for path in sorted(home.rglob("*")) if path.is_file() and path.suffix != ".lock"]
            repack(STORE, {path.relative_to(home).as_posix(): path.read_bytes() for path in files})
            _record(STORE, store_shape(), content)


if __name__ == "__main__":
    main()
