"""What the user says is true."""

from collections.abc import Sequence
from typing import Annotated

from langchain_core.tools import tool
from pydantic import Field

from story.errors import RequestError
from story.photo import Photo
from tools import changes
from tools.bench import Bench, OnBench, Outcome
from tools.moments.editing import with_shown
from tools.picking import Files, Numbers, only, picked
from tools.remembering import corrections, facts, people, when
from tools.revising.linking import offer_to_relink


@tool
async def remember(
    bench: OnBench,
    fact: Annotated[str, "A statement, in the user's words, where no other argument fits."] = "",
    photos: Numbers = None,
    wrong: Annotated[str, 'What the story has wrong: "fire hydrant".'] = "",
    right: Annotated[str, 'What it really is: "water pump".'] = "",
    name: Annotated[str, "Someone who is in the photos."] = "",
    looks: Annotated[str, 'How to pick them out: "in yellow".'] = "",
    narrator: Annotated[str, "The name of whoever tells the story."] = "",
    caption: Annotated[str, "The user's own caption for one photo."] = "",
    date: Annotated[str, 'When they were taken: "about 1958".'] = "",
    place: Annotated[str, "Where they were taken."] = "",
    camera: Annotated[str, "A camera whose clock is wrong."] = "",
    hours: Annotated[float, Field(gt=-1e5, lt=1e5, description="To add to that clock: 7 if it is 7 behind.")] = 0,
    files: Files = None,
) -> Outcome:
    """Record a fact, a correction, a date, a place or who is who, for good, and mend what contradicts it."""
    old = bench.story
    about_photos = photos or files or caption.strip() or place.strip() or date.strip() or hours
    meant = picked(bench, photos, files) if about_photos else []
    if files:
        bench.change(with_shown(old, {photo.id for photo in meant}))
    # What is said of any photo of a moment goes to the moment's passage.
    leads = [old.photo(lead) for lead in dict.fromkeys(old.lead_of(photo.id) for photo in meant)]
    named = leads if photos or files else None
    remarks = []
    if wrong.strip() or right.strip():
        remarks.append(await corrections.correct(bench, named, wrong, right, fact or bench.said))
    if caption.strip():
        remarks.append(await corrections.set_caption(bench, only(meant), caption))
    if name.strip():
        remarks.append(await people.identify(bench, named, name, looks))
    if narrator.strip():
        remarks.append(await people.set_narrator(bench, narrator))
    if place.strip():
        remarks.append(await when.set_place(bench, leads, place))
    if date.strip():
        remarks.append(await when.set_date(bench, _fresh(bench, meant), date))
    if hours:
        remarks.append(await when.shift_clock(bench, _fresh(bench, leads), camera, hours))
    if not remarks:
        if not fact.strip():
            raise RequestError("Tell me what to remember.")
        remarks.append(await facts.state(bench, named, fact))
    if back := [photo for photo in old.left_out() if files and photo in meant]:
        remarks.append(f"I brought back {changes.named(back)}.")
    return Outcome(" ".join(remarks), choices=offer_to_relink(old, bench.story))


def _fresh(bench: Bench, photos: Sequence[Photo]) -> list[Photo]:
    """As an earlier part of the same call left them, and without pages."""
    now = {photo.id: photo for photo in bench.story.album()}
    if not (fresh := [now[photo.id] for photo in photos if not photo.is_page]):
        raise RequestError("Only a photo has a date, and there is none there.")
    return fresh
