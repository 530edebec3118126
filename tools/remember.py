"""What the user says is true."""

from typing import Annotated

from langchain_core.tools import tool
from pydantic import Field

from story.errors import RequestError
from tools.bench import OnBench, Outcome
from tools.picking import Numbers, picked, picked_one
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
) -> Outcome:
    """Record a fact, a correction, a date, a place or who is who, for good, and mend what contradicts it."""
    old = bench.story
    named = picked(bench, photos) if photos else None
    remarks = []
    if wrong.strip() or right.strip():
        remarks.append(await corrections.correct(bench, named, wrong, right, fact or bench.said))
    if caption.strip():
        remarks.append(await corrections.set_caption(bench, picked_one(bench, photos), caption))
    if name.strip():
        remarks.append(await people.identify(bench, named, name, looks))
    if narrator.strip():
        remarks.append(await people.set_narrator(bench, narrator))
    if place.strip():
        remarks.append(await when.set_place(bench, picked(bench, photos), place))
    if date.strip():
        remarks.append(await when.set_date(bench, picked(bench, photos), date))
    if hours:
        remarks.append(await when.shift_clock(bench, picked(bench, photos), camera, hours))
    if not remarks:
        if not fact.strip():
            raise RequestError("Tell me what to remember.")
        remarks.append(await facts.state(bench, named, fact))
    return Outcome(" ".join(remarks), choices=offer_to_relink(old, bench.story))
