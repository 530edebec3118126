"""The multi-writer: five writers each offer a line that shows the hero, and at most one goes into the scene."""

from collections.abc import Sequence
from dataclasses import replace

from backends.base import Model, Request
from story.cast import Trait
from story.fiction import Candidate, Writer
from story.photo import Photo
from story.story import Story
from story.text import capitalised, in_quotation, is_whole, sentence_spans, sentences, without_speech, word_count, words
from tools.asking import ask, clipped
from tools.bench import Bench
from tools.checking.copying import uncopied
from tools.checking.wording import overlap
from tools.continuation import THRESHOLD, continuation_scores
from tools.fiction.briefing import particulars, ties_of
from tools.fiction.likeness import bleu, cosines
from tools.fiction.personas import at_scene
from tools.fiction.replies import plain
from tools.fiction.rules import SceneRules
from tools.fiction.scenes import passed
from tools.fiction.work import SceneWork, ends_story, in_own_words, in_voice, tail, telling
from tools.ranking import Measure, rank
from tools.writing.work import Length

WORDS = 10
"""About what an aside adds to a scene, counting those that get none."""
_WRITERS: dict[Writer, tuple[tuple[Trait, ...], tuple[str, ...]]] = {
    "relationship": (("family", "personality"), ("{I} wondered what", "{I} wished", "{I} had always", "{I} knew that")),
    "habit": (("habits",), ("{I}", "As usual, {I}")),
    "psychology": (("past", "secret"), ("{I} remembered", "{I} tried not to think", "{I} thought of")),
    "speech": (("speech",), ('"',)),
    "looks": (("looks",), ("{My}",)),
}
"""The traits that each draws on, and a small model's first words."""
_LIKE = 0.25
"""The least cosine with the trait."""
_REPEAT = 0.25
"""Self-BLEU. The paper's 0.0003 would turn away any line that has two words in a row from the story."""
_FEWEST_WORDS = 5


def split_for_aside(story: Story, scene_id: str, text: str) -> tuple[str, str]:
    """What comes before it and after it. In the story's last scene it comes early."""
    spans = sentence_spans(text)
    end = len(text)
    if ends_story(story, scene_id) and len(spans) > 2:
        end = min(text.index("\n") if "\n" in text else end, spans[len(spans) // 2 - 1][1])
    return text[:end], text[end:]


def with_aside(story: Story, scene_id: str, text: str, aside: Candidate) -> str:
    before, after = split_for_aside(story, scene_id, text)
    spoken = aside.text.startswith(('"', "“")) or before.endswith(('"', "”"))
    return before + ("\n\n" if spoken else " ") + aside.text + after


def chosen(candidates: Sequence[Candidate]) -> Candidate | None:
    return next((one for one in candidates if one.fate == "chosen"), None)


async def offered(bench: Bench, photo: Photo, text: str, each: int | None = None) -> tuple[Candidate, ...]:
    """For the scene that reads `text`, the best first."""
    writer = await bench.teller()
    story = bench.story
    before = split_for_aside(story, photo.id, text)[0]
    lines = await _written(bench, writer, photo, before, each or (2 if writer.abilities.batching else 1))
    likeness = await cosines(bench, list(lines), [trait for _, trait in lines.values()])
    used = [one.text for id_, own in story.fiction.candidates.items() if id_ != photo.id and (one := chosen(own))]
    said = [*used[-30:], *sentences(text)]
    found = [
        Candidate(
            writer=who,
            text=line,
            likeness=round(like, 3),
            self_bleu=round(bleu(line, said, (2, 3)), 3),
            fate="a repeat",
        )
        for (line, (who, _)), like in zip(lines.items(), likeness, strict=True)
    ]
    fresh = sorted((one for one in found if one.self_bleu <= _REPEAT), key=lambda one: one.likeness)
    finalists = list({one.writer: one for one in fresh if one.likeness >= _LIKE}.values())
    scores = await continuation_scores(bench, [(before, one.text) for one in finalists])
    scored = [one.but(continuation=round(score, 3)) for one, score in zip(finalists, scores, strict=True)]
    ranked = [
        one.but(
            fate="under the threshold" if (one.continuation or 0) <= THRESHOLD else "outranked" if place else "chosen"
        )
        for place, one in enumerate(rank(scored, [Measure(lambda one: one.continuation or 0)]))
    ]
    others = [one.but(fate="less like the persona") for one in reversed(fresh) if one not in finalists]
    return (*ranked, *others, *(one for one in found if one not in fresh))


async def _written(bench: Bench, writer: Model, photo: Photo, before: str, each: int) -> dict[str, tuple[Writer, str]]:
    """The lines that break no rule, each with its writer and what that was told of the hero."""
    brief = telling(writer, bench.story.brief)
    story = bench.story.but(brief=brief)
    hero = story.fiction.cast[0]
    traits = at_scene(story, hero, photo.id)
    name = capitalised(hero.name)
    me = {"I": name, "My": f"{name}'s"} if brief.person == "third" else {"I": "I", "My": "My"}
    variables = particulars(story) | {
        "person": brief.person,
        "tense": brief.tense,
        "scene": " ".join(tail(before, 70).split()),
    }
    primed = writer.abilities.priming and not writer.abilities.strong
    asked: list[tuple[Writer, str, Request]] = []
    for who, (own, leads) in _WRITERS.items():
        known = [traits[trait] for trait in own if trait in traits]
        known += [ties for one in story.fiction.cast if who == "relationship" and (ties := ties_of(story, one))]
        for _ in range(each if known else 0):
            trait = clipped(bench.random.choice(known), 400)
            trait = in_own_words(trait, hero) if primed and brief.person == "first" else trait
            how = Request(
                primer=bench.random.choice(leads).format(**me) if primed else "",
                max_tokens=48 if primed else 90,
                temperature=0.8,
            )
            asked.append(
                (
                    who,
                    trait,
                    ask(writer, "aside", _seeded(bench, how), writer=who, trait=trait, primed=primed, **variables),
                )
            )
    replies = await bench.write(writer, [request for *_, request in asked])
    given = None if writer.abilities.strong else " ".join([before, str(variables["cast"]), *traits.values()])
    rules = SceneRules(story, photo, brief, given, ends=False)
    work = SceneWork(photo, brief, Length.around(WORDS), before)
    lines = {}
    for (who, trait, request), reply in zip(asked, replies, strict=True):
        line = " ".join(passed(story, work, rules, plain(request.primer + reply.text)).split())
        line = uncopied(bench, before, line)
        said = words(line.lower())
        line = "" if overlap(line, " ".join(text for _, text in request.examples), run=4) else line
        if len(set(said)) >= max(_FEWEST_WORDS, len(said) * 0.7) and without_speech(line).strip():
            lines[in_voice(writer, line, bench.story.brief)] = (who, trait)
    return lines


def _seeded(bench: Bench, how: Request) -> Request:
    def enough(reply: str) -> bool:
        text = how.primer + reply
        return is_whole(text) and not in_quotation(text) and not text.endswith('"') and word_count(text) >= 8

    return replace(how, seed=bench.seed(), enough=enough if how.primer else None, loop=6)
