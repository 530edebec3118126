"""What is timed without a model having to make it first: a long history, and photos of a camera's size."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

from PIL import Image, ImageChops

from photos.decode import rendition
from photos.intake import read_uploads
from store.store import Store
from story.base import new_id
from story.errors import PhotoError
from story.photo import Photo, Upload
from story.story import Caption, Check, Passage, Story
from story.text import as_sentence, sentences
from story.turn import ToolCall, Turn

LONG, SHORT = "long", "short"
"""The ids of the conversation of many turns, and of one with a few."""
TURNS, CONVERSATIONS = 200, 1000

_FEW_TURNS = 5
_PASSAGES = 9
_TWELVE_MEGAPIXELS = (4000, 3000)
_WORDS = (
    "we I Theo walked rested looked waited past beside under towards the a our old quiet warm narrow stone green wall"
    " lane tower garden square bench hill door shade afternoon and then while slowly"
).split()


def stage_history(home: Path, album: Path) -> None:
    """Every conversation has a story of nine checked passages, and every turn after the first changes one."""
    random = Random(0)
    with closing(Store(home)) as store:
        lengths = {new_id(): 1 for _ in range(CONVERSATIONS - 2)} | {SHORT: _FEW_TURNS, LONG: TURNS}
        for conversation in LONG, SHORT:
            keep = partial(store.keep_photo, store.open_conversation(conversation))
            photos = read_uploads([Upload(album, album.name)], keep).photos[:_PASSAGES]
        if not photos:
            raise PhotoError(f"There is no photo in {album}.")
        first = Story(
            title="A Day Out",
            photos=photos,
            captions={photo.id: Caption(text=_sentence(random)) for photo in photos},
            passages=tuple(_passage(photo, random) for photo in photos),
        )
        for conversation, length in lengths.items():
            stories = list(islice(_versions(first, random), length))
            turns = [_turn(conversation, number, photos) for number in range(1, length + 1)]
            by_version = {turn.version: story for turn, story in zip(turns, stories, strict=True)}
            store.restore(store.open_conversation(conversation), first.title, False, turns, by_version.__getitem__)


def _versions(story: Story, random: Random) -> Iterator[Story]:
    for passage in cycle(story.passages):
        yield story
        kept = sentences(passage.text)[:-1]
        story = story.with_passages([passage.but(text=" ".join([*kept, _sentence(random)]))])


def _turn(conversation: str, number: int, photos: tuple[Photo, ...]) -> Turn:
    passage = (number - 2) % len(photos) + 1
    turn = Turn(
        id=new_id(),
        conversation=conversation,
        number=number,
        parent=number - 1 or None,
        created=datetime.now(UTC),
        text=f"rewrite the last sentence of passage {passage}",
        calls=(ToolCall(name="revise", args={"photos": [passage]}),),
        calls_done=1,
        reply=f"I rewrote the end of passage {passage}.",
        undo_to=number - 1,
        version=str(number),
        status="done",
    )
    told = {"text": "A day out", "photos": photos, "calls": (ToolCall(name="tell_album"),), "reply": "Here it is."}
    return turn if number > 1 else turn.but(**told)


def _passage(photo: Photo, random: Random) -> Passage:
    checks = tuple(Check(claim=word, passed=True, confidence=random.random()) for word in random.sample(_WORDS, 6))
    return Passage(photos=(photo.id,), text=" ".join(_sentence(random) for _ in range(5)), checks=checks)


def _sentence(random: Random) -> str:
    return as_sentence(" ".join(random.choices(_WORDS, k=12)))


def photos_in(album: Path) -> list[Path]:
    return [album / photo.name for photo in read_uploads([Upload(album, album.name)]).photos]


def enlarged(photos: Sequence[Path], folder: Path) -> list[Path]:
    """With a sensor's grain, without which the files would be a fraction of a camera's, and quick to decode."""
    folder.mkdir()
    grain = Image.effect_noise(_TWELVE_MEGAPIXELS, 6).convert("RGB")
    for number, path in enumerate(photos):
        large = rendition(path, max(_TWELVE_MEGAPIXELS)).resize(_TWELVE_MEGAPIXELS, Image.Resampling.BILINEAR)
        with Image.open(path) as original:
            tags = original.getexif()
            ImageChops.add(large, grain, offset=-128).save(folder / f"{number}.jpg", quality=92, exif=tags)
    return sorted(folder.iterdir())
