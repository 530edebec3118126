"""Writing a fiction, scene by scene."""

from typing import Annotated

from langchain_core.tools import tool

from story.errors import RequestError
from story.events import Progress
from story.story import Story
from story.text import counted, word_count
from story.turn import ToolCall
from tools.bench import Bench, OnBench, Outcome
from tools.briefing import ENGLISH_ONLY, total_words, wants_another_language
from tools.changes import passages
from tools.fiction import continuity, planning
from tools.fiction.drafting import to_write, with_scenes, write_chapter
from tools.fiction.outlining import make_outline
from tools.fiction.placing import take_in_photos
from tools.fiction.sizing import chapter_words, is_the_users, suits_length
from tools.writing.titling import titles


@tool
async def draft(
    bench: OnBench,
    wishes: Annotated[str, "What the user said about it, length included, unless `imagine` has had that."] = "",
    afresh: Annotated[bool, "Also rewrite the scenes that are there."] = False,
    next_chapter: Annotated[bool, "Go on from the story so far, or from the attached manuscript."] = False,
    finish: Annotated[bool, "Only what a stopped turn left to write, and never a new chapter."] = False,
) -> Outcome:
    """Write a made-up story: every scene that is new or changed. It first does any planning that is left to do."""
    return await write_fiction(bench, wishes, afresh, next_chapter, finish)


async def write_fiction(
    bench: Bench, wishes: str = "", afresh: bool = False, next_chapter: bool = False, finish: bool = False
) -> Outcome:
    story = bench.story
    if story.fiction.left_open and not (finish or afresh or to_write(story) or story.untold() or total_words(wishes)):
        # All that is planned is written, so "go on" means more.
        next_chapter, wishes = True, wishes or bench.said
    if next_chapter:
        await _turn_the_page(bench)
    old = bench.story
    planning.begin(bench, wishes)
    await planning.up_to_outline(bench)
    story = bench.story
    if story.fiction.words != old.fiction.words and not suits_length(story, await bench.writer_is_strong()):
        await make_outline(bench, planning.agreed_beats(story))
    await take_in_photos(bench)
    bench.change(_marked(bench, old, afresh))
    bench.leave(ToolCall(name="draft", args={"finish": True}))
    wanted = [scene.id for scene in to_write(bench.story)]
    await write_chapter(bench)
    if (wanted or finish) and not to_write(story := bench.story):
        bench.change(story.but(fiction=story.fiction.but(left_open=story.fiction.open_ended)))
    if bench.story.passages and not bench.story.title and not bench.story.fiction.manuscript:
        bench.emit(Progress("Finding a title"))
        bench.change(bench.story.but(title=next(iter(await titles(bench) or await titles(bench)), "")))
    reply = f"{_report(bench.story, wanted)} {ENGLISH_ONLY * wants_another_language(wishes or bench.said)}"
    return Outcome(
        reply.strip(), short_of_goal=bool(to_write(bench.story)) and not next_chapter, choices=planning.offers(bench)
    )


def _marked(bench: Bench, old: Story, afresh: bool) -> Story:
    """As fiction, with the scenes that new wishes have outdated, and without a title that was another plot's."""
    story, was_memoir = bench.story, bench.story.brief.mode == "memoir"
    anew = was_memoir or (story.brief, story.fiction.words) != (old.brief, old.fiction.words)
    parts = story.fiction.outline if afresh else story.fiction.parts() if anew else ()
    story = with_scenes(
        story, [one.but(stale=True) for part in parts for one in part.scenes if story.passage_of(one.id)]
    )
    replotted = story.fiction.plot != bench.past.story.fiction.plot and story.fiction.chapter == 1
    title = "" if (was_memoir or replotted) and not story.title_by_user else story.title
    return story.but(brief=story.brief.but(mode="fiction"), title=title)


async def _turn_the_page(bench: Bench) -> None:
    """Unless a turn that was stopped has done so, and the chapter is still to be finished."""
    story = bench.story
    fiction = story.fiction
    unfinished = bool(fiction.notes) and (not fiction.parts() or bool(to_write(story)))
    resumed = fiction.manuscript and fiction.manuscript.name == ", ".join(one.name for one in bench.documents)
    if bench.documents and not (resumed and unfinished):
        if story.passages and story.brief.mode == "memoir":
            raise RequestError("This conversation holds a memoir. Attach the manuscript in a new one.")
        await continuity.take_manuscript(bench, bench.documents)
    elif not (fiction.begun or (story.passages and story.brief.mode == "fiction")):
        raise RequestError("There is no story to go on from. Attach your manuscript, or ask me for a story.")
    elif fiction.parts() and not to_write(story):
        await continuity.close_chapter(bench)


def _report(story: Story, wanted: list[str]) -> str:
    fiction = story.fiction
    numbers = {scene.id: number for number, scene in enumerate(fiction.scenes(), 1)}
    failed = [scene.id for scene in to_write(story)]
    scenes = [scene for part in fiction.parts() for scene in part.scenes]
    words = sum(word_count(passage.text) for scene in scenes if (passage := story.passage_of(scene.id)))
    whole = f"Chapter {fiction.chapter}" if fiction.notes else "The story"
    remarks = []
    if done := len(wanted) - len(failed):
        asked = (
            f", where you asked for {chapter_words(story):,}"
            if abs(words / (fiction.words or words or 1) - 1) > 0.2
            else ""
        )
        remarks.append(f"I wrote {counted(done, 'scene')}. {whole} has {words:,} words{asked}.")
    if done and fiction.open_ended:
        remarks.append('It is left open: say "go on", or "finish the story".')
    if failed:
        which = passages([numbers[id_] for id_ in failed], "scene")
        remarks.append(f"Nothing that I wrote for {which} was fit to keep. Change it in the outline, or ask again.")
    if kept := [numbers[scene.id] for scene in scenes if scene.stale and is_the_users(story, scene.id)]:
        remarks.append(f"I left {passages(kept)} alone: locked, or with your own words.")
    return " ".join(remarks) or 'Every scene is written. Ask for "the next chapter", or tell me what to change.'
