"""One version of a story, with everything that an undo takes back."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from story.base import Frozen, new_id
from story.cast import Pronoun
from story.edition import Edition
from story.fiction import Fiction
from story.illustration import Illustration, Look
from story.offer import Offer
from story.photo import Photo

Mode = Literal["memoir", "fiction"]
CHILD = "a young child"
SOMBRE = "sad and sombre"
"""An audience and a tone for which some words are ruled out."""


class Person(Frozen):
    """Someone the user named or mentioned: "my sister Ana", "Ben", "my parents"."""

    name: str = ""
    relation: str = ""
    along: bool = False
    """Was there with the narrator."""
    looks: str = ""
    """How the user picks them out in the photos: "in yellow"."""


OWN_VOICE = "Own voice"
"""In place of a brief's shelf. No genre has a capital."""


class Brief(Frozen):
    """The user's standing wishes."""

    mode: Mode = "memoir"
    about: str = ""
    """What the user said that the story is about, in their words."""
    people: tuple[Person, ...] = ()
    narrator: str = ""
    """The name of whoever tells it."""
    pronoun: Pronoun | None = None
    """The narrator's, for the third person. No gender is guessed."""
    company: bool = False
    """The narrator was not alone."""
    tone: str = ""
    audience: str = ""
    wish: str = ""
    """The latest free instruction on how to write."""
    person: Literal["first", "second", "third"] = "first"
    tense: Literal["past", "present"] = "past"
    words: int | None = None
    """Words a passage, where the user asked for a length."""
    avoid: tuple[str, ...] = ()
    """Things that no passage may mention."""
    passages: int | None = Field(None, ge=1)
    """How many, where the user asked for a number. More than there are photos means one for each."""
    all_shown: bool = False
    """No photo is to be left out."""
    shelf: str = ""
    """The genre of the books whose style the writer is shown, or `OWN_VOICE` for the trained adapter."""

    @property
    def genre(self) -> str:
        return "" if self.shelf == OWN_VOICE else self.shelf


class Fact(Frozen):
    """Something the user said is true. It outranks the files and every model."""

    text: str
    photos: tuple[str, ...] = ()
    """The photos it is about; none means the whole story."""
    wrong: str = ""
    right: str = ""
    """For a correction: wherever a model writes `wrong`, it becomes `right`. With no `right`, it is kept out."""


class Caption(Frozen):
    text: str
    author: Literal["user", "model"] = "model"


class Check(Frozen):
    """One thing that a sentence claimed, and what became of it."""

    claim: str
    kind: Literal["seen", "name", "relative", "event", "wording"] = "seen"
    passed: bool
    confidence: float | None = None
    """For a thing seen: how sure the vision model is that the photo has it."""
    sentence: str = ""
    """For a failed claim: the sentence that was taken out."""

    @property
    def unanswered(self) -> bool:
        """The vision model said neither yes nor no, so the claim stays unconfirmed."""
        return self.confidence == 0.5


class Passage(Frozen):
    id: str = Field(default_factory=new_id)
    photos: tuple[str, ...] = ()
    text: str = ""
    user_spans: tuple[tuple[int, int], ...] = ()
    """Start and end of each stretch of `text` that the user wrote. A model wrote the rest."""
    checks: tuple[Check, ...] = ()
    locked: bool = False
    alternatives: tuple[str, ...] = ()
    """Other checked texts, on offer until the text changes."""
    sources: tuple[str, ...] = ()
    """For a collage: a credit for each book that its sentences come from."""


class Companion(Frozen):
    """A photo of a large album that has no passage of its own, and belongs to the moment of a numbered one."""

    photo: Photo
    lead: str
    """The id of that numbered photo."""
    earlier: bool = False
    """It comes before the lead."""
    shown: bool = False
    """It stands beside the lead. Otherwise it is left out."""
    by_user: bool = False
    """The user decided that."""


class Story(Frozen):
    title: str = ""
    title_by_user: bool = False
    brief: Brief = Brief()
    photos: tuple[Photo, ...] = ()
    """The numbered ones, in story order. Each has a passage, or is waiting for it. In fiction, some are pages."""
    companions: tuple[Companion, ...] = ()
    captions: dict[str, Caption] = Field(default_factory=dict)
    passages: tuple[Passage, ...] = ()
    facts: tuple[Fact, ...] = ()
    interviewing: str | None = None
    """The photo that the interview's open question is about."""
    fiction: Fiction = Fiction()
    offer: Offer | None = None
    illustrations: dict[str, Illustration] = Field(default_factory=dict)
    """By the id of the page that has the picture, or of the photo that has been given the look."""
    look: Look = "original"
    edition: Edition = Edition()

    def but(self, **changes: object) -> Self:
        """An offer lapses when its passage's text, the brief or the facts change."""
        story = super().but(**changes)
        if self.offer and "offer" not in changes and story._basis(self.offer) != self._basis(self.offer):
            return story.but(offer=None)
        return story

    def _basis(self, offer: Offer) -> tuple[object, ...]:
        return self.text_of(offer.photo), self.brief, self.facts

    def photo(self, photo_id: str) -> Photo:
        return next(photo for photo in (*self.photos, *self.album()) if photo.id == photo_id)

    def album(self) -> tuple[Photo, ...]:
        """Every photo: the numbered ones, and then the rest. Pages are none."""
        return (*(photo for photo in self.photos if not photo.is_page), *(one.photo for one in self.companions))

    def lead_of(self, photo_id: str) -> str:
        return next((one.lead for one in self.companions if one.photo.id == photo_id), photo_id)

    def shown_with(self, lead: str) -> tuple[Photo, ...]:
        """The numbered photo, and then those that stand beside it."""
        numbered = next(photo for photo in self.photos if photo.id == lead)
        beside = tuple(one.photo for one in self.companions if one.shown and one.lead == lead)
        return beside if numbered.is_page else (numbered, *beside)

    def pictured_with(self, lead: str) -> dict[str, Photo]:
        """What a book shows beside a passage, in its look, by the id of each photo or illustrated page."""
        shown = {photo.id: photo for photo in self.shown_with(lead)}
        ids = dict.fromkeys([lead, *shown] if lead in self.illustrations else shown)
        return {id_: self.illustrations[id_].picture if id_ in self.illustrations else shown[id_] for id_ in ids}

    def left_out(self) -> tuple[Photo, ...]:
        place = {photo.id: index for index, photo in enumerate(self.photos)}
        return tuple(one.photo for one in sorted(self.companions, key=lambda one: place[one.lead]) if not one.shown)

    def number(self, photo_id: str) -> int:
        """Of the photo and of its passage, from 1. A companion goes by the number of its moment."""
        lead = self.lead_of(photo_id)
        return next(number for number, photo in enumerate(self.photos, 1) if photo.id == lead)

    def substance(self) -> Self:
        """Without what changes in passing. An undo goes back to the last version that differs in this."""
        return self.but(
            captions={id_: caption for id_, caption in self.captions.items() if caption.author == "user"},
            passages=tuple(passage.but(alternatives=()) for passage in self.passages),
            interviewing=None,
            offer=None,
        )

    def with_photos(self, changed: Sequence[Photo]) -> Self:
        by_id = {photo.id: photo for photo in changed}
        return self.but(
            photos=tuple(by_id.get(photo.id, photo) for photo in self.photos),
            companions=tuple(
                one.but(photo=by_id[one.photo.id]) if one.photo.id in by_id else one for one in self.companions
            ),
        )

    def in_order(self, photos: Sequence[Photo]) -> Self:
        """With just these numbered photos. Passages, companions, captions and facts go where their photos go."""
        leads = {photo.id for photo in photos}
        companions = tuple(one for one in self.companions if one.lead in leads)
        ids = leads | {one.photo.id for one in companions}
        facts = [(fact, tuple(id_ for id_ in fact.photos if id_ in ids)) for fact in self.facts]
        return self.but(
            photos=tuple(photos),
            companions=companions,
            passages=tuple(passage for passage in self.passages if leads.issuperset(passage.photos)),
            captions={id_: caption for id_, caption in self.captions.items() if id_ in ids},
            facts=tuple(fact.but(photos=left) for fact, left in facts if left or not fact.photos),
            interviewing=self.interviewing if self.interviewing in leads else None,
            offer=self.offer if self.offer and self.offer.photo in leads else None,
            illustrations={id_: one for id_, one in self.illustrations.items() if id_ in ids},
            fiction=self.fiction.following([photo.id for photo in self.photos], [photo.id for photo in photos]),
        ).with_passages([])

    def untold(self) -> tuple[Photo, ...]:
        """The photos that no passage is about yet."""
        told = {photo_id for passage in self.passages for photo_id in passage.photos}
        return tuple(photo for photo in self.photos if photo.id not in told and not photo.is_page)

    def passage_of(self, photo_id: str) -> Passage | None:
        return next((passage for passage in self.passages if photo_id in passage.photos), None)

    def text_of(self, photo_id: str) -> str:
        """Of its passage; empty if it has none."""
        passage = self.passage_of(photo_id)
        return passage.text if passage else ""

    def with_passages(self, new: Sequence[Passage]) -> Self:
        """Each goes to its photo's place. One that is there gives way, and hands on its id."""
        by_photo = {passage.photos: passage for passage in self.passages}
        for passage in new:
            old = by_photo.get(passage.photos)
            by_photo[passage.photos] = passage.but(id=old.id) if old else passage
        place = {photo.id: index for index, photo in enumerate(self.photos)}
        return self.but(passages=tuple(sorted(by_photo.values(), key=lambda passage: place[passage.photos[0]])))
