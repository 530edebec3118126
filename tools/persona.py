"""The characters of a fiction, and what they are like."""

from typing import Annotated, Literal

from langchain_core.tools import tool

from story.cast import Character, Pronoun, Trait
from story.errors import RequestError
from story.text import capitalised, listed, mentions
from tools.bench import Bench, OnBench, Outcome, to_its_end
from tools.changes import passages
from tools.fiction import cards, casting, personas, planning
from tools.fiction.elements import imagine_one, taken_up, unplotted
from tools.language.swapping import bare
from tools.picking import Numbers, picked_photos
from tools.revising import renaming

Action = Literal["set", "show", "history", "again", "remove", "save", "use", "forget", "saved"]
_LONGEST_NAME = 80
_REWRITE = ' Say "write it" for a story to match.'


@tool
async def persona(
    bench: OnBench,
    action: Annotated[Action, "set adds or changes; save, use, forget and saved are for other conversations."] = "set",
    name: Annotated[str, "Whom it is about. Leave out for the hero, or with a photo for a new character."] = "",
    photos: Numbers = None,
    kind: Annotated[str, 'What they are: "fox", "old sailor".'] = "",
    pronoun: Pronoun | None = None,
    trait: Trait | None = None,
    text: Annotated[str, 'The trait in the user\'s words: "has red hair". With no trait, it goes where it fits.'] = "",
    replace: Annotated[bool, "The text is the whole trait, and not one more thing about it."] = False,
    new_name: str = "",
    tie: Annotated[str, 'What they are to the character named in `to`: "neighbour". Empty ends the tie.'] = "",
    to: str = "",
    hero: Annotated[bool, "Make them the hero."] = False,
) -> Outcome:
    """Add, change, show, save or reuse a character of a made-up story. With no arguments, fill in their traits."""
    name, kind = " ".join(name.split()), bare(kind)
    if max(len(name), len(new_name), len(kind)) > _LONGEST_NAME:
        raise RequestError(f"A name or a kind has at most {_LONGEST_NAME} characters.")
    if action in {"use", "forget", "saved"}:
        return Outcome(await _with_saved(bench, action, name, hero))
    if action != "set":
        return Outcome(await _about(bench, action, name, trait))
    if bench.more_to_come and text and not (name or photos or kind or bench.story.fiction.cast):
        return Outcome("")  # It is said of a hero who is yet to be imagined, from the same message.
    planning.begin(bench)
    if not (name or photos or kind or pronoun or text or new_name or to):
        return await _fill_in(bench)
    character = await _found_or_made(bench, name, photos, kind, pronoun)
    character = cards.with_pronoun(character, pronoun) if pronoun else character
    character = cards.told(character, trait, text, replace) if text.strip() else character
    if to.strip():
        bench.change(casting.with_member(bench.story, character))
        other = await _found_or_made(bench, to.strip(), None, "", None)
        bench.change(casting.with_member(bench.story, other))
        character = cards.tied(character, other, tie)
    new_hero = hero and character.id != next((one.id for one in bench.story.fiction.cast), character.id)
    remarks = [await cards.save_and_mend(bench, character, new_hero)]
    if new_hero:
        bench.change(unplotted(bench.story.but(fiction=bench.story.fiction.but(climax=None))))
        remarks.append(f"{character.name} is the hero now." + _REWRITE * bool(bench.story.fiction.outline))
    remarks += [
        await _reworded(bench, character, field, new)
        for field, new in (("kind", "" if kind == "character" else kind), ("name", new_name))
    ]
    await personas.fill_in(bench)
    shown = next(one for one in bench.story.fiction.cast if one.id == character.id)
    reply = "\n".join(filter(None, [personas.card(bench.story, shown), " ".join(filter(None, remarks))]))
    return Outcome(reply, choices=() if bench.story.passages and not new_hero else (planning.WRITE_IT,))


async def _fill_in(bench: Bench) -> Outcome:
    if not bench.story.fiction.cast:
        await imagine_one(bench, "character")
    filled = await personas.fill_in(bench)
    return Outcome("\n\n".join(personas.card(bench.story, one) for one in filled), choices=(planning.WRITE_IT,))


async def _found_or_made(
    bench: Bench, name: str, photos: list[int] | None, kind: str, pronoun: Pronoun | None
) -> Character:
    fiction = bench.story.fiction
    known = fiction.named(name) if name else None if photos or kind else next(iter(fiction.cast), None)
    character = known or Character(
        name=capitalised(name), kind="" if kind == "character" else kind, pronoun=pronoun, source="user"
    )
    if photos:
        picture = taken_up(bench, picked_photos(bench, photos)[0]).photo
        own = {
            trait: text for trait, text in character.persona.items() if trait != "looks" or trait in character.by_user
        }
        character = character.but(picture=picture, source="upload", credit="", persona=own)
        # Saved at once: the picture has left the album, and a stop must not lose it.
        bench.change(casting.with_member(bench.story, character))
        character = await casting.looked_at(bench, character)
    return await casting.completed(bench, character)


async def _reworded(bench: Bench, character: Character, field: str, new: str) -> str:
    """A new name or kind, here and all through the story."""
    old, new = getattr(character, field), capitalised(new.strip()) if field == "name" else new.strip()
    others = [one for one in bench.story.fiction.cast if one.id != character.id]
    if not new or new == old:
        return ""
    if field == "name" and any(one.name.casefold() == new.casefold() for one in others):
        raise RequestError(f"Another character is called {new} already.")
    shared = not old or any(getattr(one, field) == old for one in others)
    remark = "" if shared else (await renaming.replace(bench, None, old, new)).told("I mended {}.")
    now = next(one for one in bench.story.fiction.cast if one.id == character.id)
    bench.change(casting.with_member(bench.story, now.but(**{field: new})))
    return remark


def _member(bench: Bench, name: str) -> Character:
    fiction = bench.story.fiction
    if not fiction.cast:
        raise RequestError(
            'There are no characters yet. Send a picture with "this is Ada", or say "imagine a character".'
        )
    if not (found := fiction.named(name) if name else fiction.cast[0]):
        raise RequestError(f"Nobody here is called {name}. The cast is {listed([one.name for one in fiction.cast])}.")
    return found


async def _about(bench: Bench, action: Action, name: str, trait: Trait | None) -> str:
    story, character = bench.story, _member(bench, name)
    meant = [character] if name else story.fiction.cast
    if action == "history":
        return personas.history(story, meant)
    if action == "save":
        await to_its_end(lambda: bench.store.characters.save(character))
        return f'I saved {character.name}. In any conversation, say "use {character.name}".'
    if action == "remove":
        bench.change(unplotted(casting.without_member(story, character)))
        still = [story.number(p.photos[0]) for p in story.passages if mentions(p.text, character.name)]
        return f"I took {character.name} out of the cast." + (
            f" The name is still in {passages(still)}.{_REWRITE}" if still else ""
        )
    if action == "again":
        gone = {trait} if trait else set(character.persona) - {"looks", *character.by_user}
        persona = {own: text for own, text in character.persona.items() if own not in gone}
        by_user = tuple(own for own in character.by_user if own not in gone)
        bench.change(casting.with_member(story, character.but(persona=persona, by_user=by_user, history=())))
        meant = await personas.fill_in(bench)
    for one in meant:
        if one.picture:
            bench.show(one.picture)
    return "\n\n".join(personas.card(bench.story, one) for one in meant)


async def _with_saved(bench: Bench, action: Action, name: str, hero: bool) -> str:
    saved = bench.store.characters
    names = listed([one.name for one in saved.all()])
    there = f"You have saved {names}." if names else 'You have saved no character yet. "Save Ada" would keep her.'
    if action == "saved" or not name:
        return there
    if action == "forget":
        found = await to_its_end(lambda: saved.forget(name))
        return f"I forgot {name}. Conversations keep their copies." if found else there
    if bench.story.fiction.named(name):
        return f"{capitalised(name)} is in the story already."
    if not (character := saved.use(name, bench.conversation)):
        raise RequestError(f"No saved character is called {name}. {there}")
    planning.begin(bench)
    if character.picture:
        bench.show(character.picture)
    bench.change(casting.with_member(bench.story, character, hero))
    return personas.card(bench.story, character)
