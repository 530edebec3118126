"""Who is who, and who tells it. A name goes to a face only on the user's word."""

import re
from collections.abc import Sequence

from story.photo import Photo
from story.story import Fact, Person
from story.text import capitalised, mentions
from tools.bench import Bench
from tools.changes import passages
from tools.checking.review import SEEN
from tools.language.kin import FIGURES
from tools.language.lexicon import gist
from tools.language.swapping import bare
from tools.language.things import Thing
from tools.moments.fitting import fit
from tools.revising.revision import Job, Scope, by_rule, revised
from tools.writing.voice import voiced

_HUMAN = "|".join(sorted(FIGURES - {"dog", "puppy", "cat", "kitten"}))
_WEARING = r"(?: (?:in|wearing) (?:an? )?(?:[\w-]+ ){0,2}?(?:dress|shirt|jacket|coat|hat|top|suit|sweater|{colour}))?"


async def identify(bench: Bench, photos: Sequence[Photo] | None, name: str, looks: str) -> str:
    name = capitalised(name.strip())
    looks = re.sub(r"^(?:the )?one ", "", looks.strip(" ."))
    story = bench.story
    known = next((person for person in story.brief.people if person.name.lower() == name.lower()), Person(name=name))
    people = (*(person for person in story.brief.people if person is not known), known.but(looks=looks or known.looks))
    bench.change(story.but(brief=story.brief.but(people=people)))
    described = bare(looks) if looks != bare(looks) else f"person {looks}"
    if photos is None and looks and story.album():
        # Only the photos that will be told are worth the model's time.
        await fit(bench, bench.story.brief)
        story = bench.story
        real = [photo for photo in story.photos if not photo.is_page]
        seen = await bench.sees([(photo, Thing(described, "person", 0, len(described), False)) for photo in real])
        photos = [photo for photo, yes in zip(real, seen, strict=True) if yes >= SEEN]
    if not photos:
        unseen = (
            f" I see no {described} in the photos, so the text stays. Tell me which photo."
            if looks and story.album()
            else ""
        )
        return f"I will remember {name}.{unseen}"
    statement = f"{name} is {looks if looks != bare(looks) else f'the one {looks}'}." if looks else f"{name} is there."
    bench.change(bench.story.but(facts=(*bench.story.facts, Fact(text=statement, photos=tuple(p.id for p in photos)))))

    def named(job: Job) -> str:
        if figure := _figure(job.body, looks):
            return job.body[: figure.start()] + name + job.body[figure.end() :]
        if job.photo.id != photos[0].id or mentions(job.body, looks or name):
            return job.body
        job.by_user = True
        return f"{job.body} {voiced(statement, job.brief)}"

    report = await revised(bench, Scope(photos), by_rule(named))
    where = passages([story.number(photo.id) for photo in photos], "photo")
    return f"I will remember that {name} is in {where}. {report.told('I put the name in {}.')}".strip()


def _figure(text: str, looks: str) -> re.Match[str] | None:
    """The words for that person: a figure with those looks or, with no looks to go by, the only figure."""
    marks = gist(looks)
    nouns = "|".join([_HUMAN, *(re.escape(mark) for mark in marks & FIGURES)])
    wearing = _WEARING.replace("{colour}", "|".join(map(re.escape, sorted(marks))) or "dress")
    found = list(
        re.finditer(rf"\b(?:an?|the) (?:(?!of |and )[\w-]+ ){{0,2}}?(?:{nouns}){wearing}\b", text, re.IGNORECASE)
    )
    if marks:
        return next((one for one in found if marks <= gist(one[0])), None)
    kinds = {one[0].split()[-1] for one in found}
    return found[0] if found and len(kinds - {"person", "figure"}) <= 1 else None


async def set_narrator(bench: Bench, name: str) -> str:
    name = capitalised(name.strip(" ."))
    brief = bench.story.brief
    was_company = any(person.along and person.name.lower() == name.lower() for person in brief.people)
    people = tuple(person for person in brief.people if person.name.lower() != name.lower())
    bench.change(bench.story.but(brief=brief.but(narrator=name, people=people, company=brief.company or was_company)))

    def retold(job: Job) -> str:
        if job.brief.person == "third":
            return re.sub(rf"\b(?:[Tt]he narrator|{re.escape(brief.narrator or name)})\b", lambda _: name, job.body)
        text = re.sub(rf"\b(?:[Mm]y \w+,? )?{re.escape(name)},? and I\b", "we", job.body)
        text = re.sub(rf" with (?:my \w+,? )?{re.escape(name)}\b(?!')", " together", text)
        return re.sub(r"(^|[.!?] )we\b", r"\1We", text)

    report = await revised(bench, Scope(bench.story.photos), by_rule(retold), lambda job: retold(job) != job.body)
    return f"{name} tells it from now on. {report.told('I mended {}.')}".strip()
