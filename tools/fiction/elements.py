"""Image-guided imagination: the hero, the setting and the climax, each from a picture where there is one."""

from collections.abc import Sequence
from dataclasses import replace

from story import limits
from story.cast import Character
from story.errors import RequestError
from story.events import Progress
from story.fiction import Element, Fiction, Kind
from story.photo import Photo
from story.story import Story
from story.text import as_sentence, capitalised, listed, mentions, sentences
from tools.bench import Bench
from tools.fiction import casting
from tools.fiction.forms import Blank, Form, fill, rivals
from tools.fiction.likeness import most_like
from tools.fiction.named import characters_in
from tools.fiction.recalling import adopt
from tools.fiction.seeing import by_name, has_figure, studied
from tools.language.swapping import with_article
from tools.language.things import heads, things
from tools.moments.fitting import fit
from tools.pictures.finding import Found, Want, find_pictures

KINDS: tuple[Kind, ...] = ("character", "setting", "climax")
_LOOKED_AT = 4


def missing(fiction: Fiction) -> list[Kind]:
    held = (fiction.cast, fiction.setting, fiction.climax)
    return [kind for kind, element in zip(KINDS, held, strict=True) if not element]


def taken_up(bench: Bench, photo: Photo) -> Found:
    """A picture that was sent for the fiction's sake is no photo of an album, unless it has a passage."""
    story = bench.story
    bench.show(photo)
    if photo in story.untold():
        bench.change(story.in_order([one for one in story.photos if one.id != photo.id]))
    return Found(photo, "upload", "")


async def imagine_missing(bench: Bench) -> None:
    await adopt(bench)
    story = bench.story
    if len(album := story.album()) == 1 and not story.passages and not story.fiction.outline:
        figure = not story.fiction.cast and (await has_figure(bench, album))[0]
        if (kind := "character" if figure else "setting") in missing(story.fiction):
            await imagine_one(bench, kind, Found(album[0], "upload", ""))
            taken_up(bench, album[0])  # Only now, or a stop would lose it.
    if bench.story.album():
        await fit(bench, bench.story.brief)
    if bench.story.fiction.cast and bench.story.fiction.idea != bench.past.story.fiction.idea:
        await _cast_the_named(bench)
    for kind in missing(bench.story.fiction):
        await imagine_one(bench, kind)


async def imagine_one(bench: Bench, kind: Kind, given: Found | None = None) -> None:
    """In place of any that there is."""
    bench.emit(Progress(f"Imagining the {kind}"))
    fiction = bench.story.fiction
    old = {"character": next(iter(fiction.cast), None), "setting": fiction.setting, "climax": fiction.climax}[kind]
    if old and old.picture:
        bench.change(bench.story.but(fiction=fiction.but(passed_over=(*fiction.passed_over, old.picture.id))))
    if kind == "character":
        await _hero(bench, given)
    else:
        element = await _element(bench, kind, given or await _picture(bench, kind, _wanted(bench.story)))
        bench.change(with_element(bench.story, kind, element))


def with_element(story: Story, kind: Kind, element: Element) -> Story:
    return unplotted(story.but(fiction=story.fiction.but(**{kind: element})))


def unplotted(story: Story) -> Story:
    """A plot that was worked out from other elements no longer holds. What the user gave of it stays."""
    plot = story.fiction.plot
    answered = tuple(one for one in plot.questions if one.by_user and one.answer)
    left = plot if plot.by_user else plot.but(questions=answered, why="", response="", summary="")
    return story.but(fiction=story.fiction.but(plot=left))


def _wanted(story: Story) -> str:
    """The thing that a picture must show: the last that the idea names, if that is not the hero."""
    kinds = {word for one in story.fiction.cast for word in one.kind.split()}
    named = [head for head in heads(story.fiction.idea) if head not in kinds]
    return named[-1] if named else story.fiction.idea and " ".join(sorted(kinds))


async def _picture(bench: Bench, kind: Kind, text: str) -> Found | None:
    story = bench.story
    used = {*story.fiction.passed_over, *(picture.id for picture in story.fiction.pictures())}
    album = [photo for photo in story.photos if not photo.is_page and photo.id not in used]
    if album and "pictures" not in bench.without and not story.fiction.notes:
        if kind == "character":
            album = album[:_LOOKED_AT]
            album = [photo for photo, figure in zip(album, await has_figure(bench, album), strict=True) if figure]
        found = Found(album[len(album) * 3 // 4 if kind == "climax" else 0], "upload", "") if album else None
    else:
        [found] = await find_pictures(bench, [Want(kind, text)], used)
        hero = next(iter(story.fiction.cast), None)
        if not found and kind != "character" and hero and hero.picture and not story.fiction.idea:
            # It has a place and a deed in it too.
            fresh = hero.picture.id not in story.fiction.passed_over and not story.fiction.notes
            found = Found(hero.picture, hero.source, hero.credit) if fresh and "pictures" not in bench.without else None
    if found:
        bench.show(found.photo)
    return found


async def _hero(bench: Bench, given: Found | None) -> None:
    story = bench.story
    old = next(iter(story.fiction.cast), None)
    named = characters_in(story.fiction.idea)
    if not (old or given or named) and (people := _people(story)):
        for person in people:
            bench.change(casting.with_member(bench.story, await casting.completed(bench, person)))
        return
    hero = named[0] if named else Character()
    hero = Character(kind=hero.kind) if old else hero
    unlike = [old.name, old.kind] if old else []
    if not (given or hero.kind or hero.name) and story.fiction.idea:
        hero = await casting.completed(bench, hero, unlike)
    # Any picture would do for a bare name, and none be right.
    if found := given or (None if hero.name and not hero.kind else await _picture(bench, "character", hero.kind)):
        hero = await casting.looked_at(bench, hero.but(picture=found.photo, source=found.source, credit=found.credit))
    hero = await casting.completed(bench, hero, unlike)
    # One whose picture or traits the user gave stays in the cast.
    old = None if old and (old.source == "upload" or old.by_user) else old
    story = casting.without_member(bench.story, old) if old else bench.story
    others = [] if unlike else [await casting.completed(bench, one) for one in named[1 : limits.CHARACTERS]]
    story = casting.with_member(story, hero, hero=True)
    for other in others:
        story = casting.with_member(story, other)
    if old:
        # It was the old hero's.
        story = story.but(fiction=story.fiction.reworded(lambda text: text.replace(old.name, hero.name)))
    bench.change(unplotted(story))


async def _cast_the_named(bench: Bench) -> None:
    """Those whom the idea names join the cast, and one that it opens with is the hero."""
    idea = bench.story.fiction.idea
    for place, one in enumerate(characters_in(idea)):
        if known := bench.story.fiction.named(one.name):
            bench.change(casting.with_member(bench.story, known, hero=not place and not bench.story.passages))
        elif one.name and len(bench.story.fiction.cast) < limits.CHARACTERS:
            bench.change(casting.with_member(bench.story, await casting.completed(bench, one.but(ties=()))))


def _people(story: Story) -> Sequence[Character]:
    """Those whom the user has named in a memoir."""
    brief = story.brief
    named = [Character(name=brief.narrator, source="user")] if brief.narrator else []
    for person in brief.people:
        if person.name:
            character = Character(name=person.name, source="user", pronoun=casting.pronoun_for(person.relation))
            named.append(
                character.with_trait("looks", f"{person.name} is {person.looks}.") if person.looks else character
            )
    return named


async def _element(bench: Bench, kind: Kind, found: Found | None) -> Element:
    fiction = bench.story.fiction
    hero = next(iter(fiction.cast), Character())
    pictures = [(found.photo, kind, hero.kind if found.photo == hero.picture else "")] if found else []
    notes = "".join(await studied(bench, pictures))
    notes = by_name(notes, hero) if kind == "climax" else notes
    form = (
        _climax(bench.story, hero, notes) if kind == "climax" else _setting(hero, notes, await bench.writer_is_strong())
    )
    forms = [replace(form, answers=dict(form.answers)) for _ in range(await rivals(bench, 3))]
    await fill(bench, forms, enough=1)
    old = fiction.setting if kind == "setting" else fiction.climax
    texts = [" ".join(one[blank.label] for blank in form.blanks[-2:]) for one in forms if not one.left()]
    if not (texts := [text for text in texts if not (old and mentions(text, old.text))]):
        raise RequestError(f"I could not imagine a {kind} that holds up. Describe one, or ask again.")
    text = await most_like(bench, texts, [notes, fiction.idea])
    if found and notes:
        return Element(text=text, picture=found.photo, source=found.source, credit=found.credit)
    return Element(text=by_name(text, hero) if kind == "climax" else text)


def _setting(hero: Character, notes: str, strong: bool) -> Form:
    detail = Blank("Detail", "one thing that sets it apart", holds=lambda text: not (hero.name and hero.name in text))
    blanks = [Blank("Place", "one sentence that shows it"), detail]
    # Told of the characters, a small model describes them. Left to retell the notes, it loses the picture.
    place = capitalised(" ".join(sentences(notes)[:2]).removeprefix("Further off, "))
    known = {"Place": place} if place and not strong else {}
    return Form("setting", blanks, {"notes": notes, "setting": "", "cast": "", "hero": ""}, 0.8, answers=known)


def _climax(story: Story, hero: Character, notes: str) -> Form:
    name, others = hero.name or "the hero", [one.name for one in story.fiction.cast[1:4]]
    blanks = [
        Blank("Who else", "in a few words, whom the hero is up against or must help", words=range(1, 9)),
        Blank("Trouble", "one sentence on what has gone wrong"),
        Blank(
            "Moment",
            f"one sentence on what {name} faces",
            f"{capitalised(name)} must",
            holds=lambda text: text.count(name) < 2,
        ),
    ]
    shown = (
        []
        if notes.startswith(name)
        else [with_article(thing.phrase) for thing in things(notes)[:1] if not thing.plural]
    )
    known = {"Who else": as_sentence(listed(others or shown))} if others or shown else {}
    # Told of the setting too, it would say that again in place of what the picture shows.
    variables: dict[str, object] = {"notes": notes, "ending": last_words(story), **({"setting": ""} if notes else {})}
    return Form("climax", blanks, variables, 0.6 if notes else 0.8, answers=known)


def last_words(story: Story) -> str:
    """Of the chapter before the one that is being planned."""
    return story.fiction.notes[-1].ending if story.fiction.notes else ""
