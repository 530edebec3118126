"""Giving every picture of a book its look."""

import asyncio
from math import sqrt
from pathlib import PurePosixPath

from backends.painting import DeclinedError, WordsOnlyError
from photos.decode import rendition
from photos.preview import JPEG_EDGE, jpeg_of
from prompts.render import render
from story.errors import PhotoError
from story.events import Progress
from story.illustration import Illustration, Look
from story.photo import Photo
from tools.bench import Bench
from tools.illustrating.scope import unstyled
from tools.illustrating.sending import may_send
from tools.illustrating.work import Work, put
from tools.pictures.keeping import kept, trying_pictures
from tools.suitability.pictures import may_be_painted, may_be_painted_from, suitable

_MOST_PIXELS = 50_000_000
"""Over 700 to the inch on a full page."""
_WIDEST = 2
"""A painter would crop a picture that is longer than this for its height."""


async def keep_look(bench: Bench) -> None:
    """For after any tool: photos that this turn has brought into the book get its look. No painter is used unasked."""
    if bench.story.look != "original" and unstyled(bench.story).keys() - unstyled(bench.past.story).keys():
        async with trying_pictures(bench):
            await give_look(Work(bench, by_filter=True), anew=False)


async def give_look(work: Work, anew: bool) -> int:
    """Gives the number of pictures that changed. With `anew`, also those that got it by the other means."""
    bench, look = work.bench, work.bench.story.look
    waiting = unstyled(bench.story, work.by_filter if anew else None)
    if look == "original":
        plain = {
            key: one.but(picture=one.original, look=look, filtered=False)
            for key, one in bench.story.illustrations.items()
            if key != one.original.id
        }
        bench.change(bench.story.but(illustrations=plain))
        return sum(one.picture.id != one.original.id for one in waiting.values())
    if not work.by_filter and not may_send(bench) and any(one.personal for one in waiting.values()):
        # All by one means, or the book would have two looks.
        work.styled_unseen = work.by_filter = True
        waiting = unstyled(bench.story)
    changed = 0
    for done, (key, one) in enumerate(waiting.items()):
        bench.emit(Progress(f"Giving the pictures the {look} look", done, len(waiting)))
        try:
            repainted = None if work.by_filter else await _repainted(work, one, look)
            picture = repainted or await asyncio.to_thread(_filtered, bench, one.original, look)
        except (PhotoError, OSError):
            work.remark(f"I could not read {one.original.name}, so it is as it was.")
            continue
        turned = picture.but(rotation=one.original.rotation)
        put(bench, key, one.but(picture=turned, look=look, filtered=not repainted))
        changed += turned != one.picture
    return changed


async def _repainted(work: Work, one: Illustration, look: Look) -> Photo | None:
    bench, upright = work.bench, one.original.but(rotation=0)
    instead = f"{upright.name} has the look from a filter:"
    if max(upright.width, upright.height) > _WIDEST * min(upright.width, upright.height):
        work.remark(f"{instead} the painter would crop it.")
        return None
    if not (await may_be_painted_from(bench, [upright]))[0]:
        work.remark(f"{instead} it may show somebody undressed.")
        return None
    caption = bench.story.captions.get(upright.id)
    about = one.alt or (caption.text if caption else "")
    prompt = render("restyle", look=look, about=about if may_be_painted(about, bench.story.brief) else "")
    try:
        file = await bench.repaint(" ".join(prompt.user.split()), upright)
    except WordsOnlyError as error:
        work.remark(f"{error} The look is from a filter.")
        work.by_filter = True
        return None
    except DeclinedError:
        work.remark(f"{instead} the painter declined it.")
        return None
    picture = await asyncio.to_thread(kept, bench, file, _name(upright, look))
    if (await suitable(bench, [picture]))[0]:
        return picture
    work.remark(f"{instead} what was painted does not suit the audience.")
    return None


def _filtered(bench: Bench, photo: Photo, look: Look) -> Photo:
    from tools.illustrating.filters import apply_look  # Imported late: it loads NumPy.

    scale = min(1, sqrt(_MOST_PIXELS / (photo.width * photo.height)))
    longest = min(round(max(photo.width, photo.height) * scale), JPEG_EDGE)
    file = jpeg_of(apply_look(rendition(bench.store.files.original(photo.id), longest), look), 92)
    return kept(bench, file, _name(photo, look))


def _name(photo: Photo, look: Look) -> str:
    return f"{PurePosixPath(photo.name).stem} ({look})"
