"""Pictures for passages, and one look for the book."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from langchain_core.tools import tool
from pydantic import Field

from story.errors import RequestError
from story.illustration import Look
from story.photo import Photo
from story.story import Story
from story.text import capitalised
from tools.bench import Bench, OnBench, Outcome
from tools.illustrating import own, replies
from tools.illustrating.looks import give_look
from tools.illustrating.painting import paint
from tools.illustrating.retrieving import retrieve
from tools.illustrating.scope import Asked, bare_pages, pages_for, takes_filter
from tools.illustrating.sending import may_send
from tools.illustrating.work import Work
from tools.picking import Numbers, by_name, picked
from tools.pictures.keeping import trying_pictures
from tools.pictures.starter import fetch_starter
from tools.suitability.pictures import is_sexual, may_be_painted

_LONGEST_WISH = 400
_MOST_BUTTONS = 6


@tool
async def illustrate(
    bench: OnBench,
    photos: Numbers = None,
    look: Annotated[Look | None, Field(description='For every picture and photo. "original" takes it off.')] = None,
    another: Annotated[bool, "Replace the picture that is there."] = False,
    remove: Annotated[bool, "Take the picture away, and keep the text."] = False,
    wish: Annotated[str, "What the picture is to show, in the user's words."] = "",
    source: Annotated[Literal["library", "painter"] | None, "Only if the user says where from."] = None,
    file: Annotated[str, "The name of a picture that was sent earlier, to use that."] = "",
    filters: Annotated[bool, "Give the look by filters, even though there is a painter."] = False,
    starter: Annotated[bool, "First download the starter library of pictures."] = False,
    send: Annotated[bool, "Only for the button that lets the user's pictures go to the painter."] = False,
) -> Outcome:
    """Give passages without a photo a picture (found, painted or attached), or give the book one look."""
    _check(bench, wish := " ".join(wish.split()), source)
    if send and not may_send(bench):
        return replies.unsent(bench, photos=[*(photos or ())], look=look, another=another, wish=wish)
    sent = by_name(bench.story, [file]) if file else own.attached(bench)
    sent = [] if remove or source or (look and not photos) else sent
    named, before = _named(bench, photos, sent, only_pages=not look), bench.story
    if remove:
        return _remove(bench, named)
    if sent and not named and len(sent) != len(bare_pages(before)):
        return _where(before, sent)
    pages = pages_for(before, Asked(named, look, another and not sent, bool(wish or source or sent)))
    if not pages and not look:
        return _nothing_to_do(before, named)
    work = Work(bench, wish, takes_filter(before, bench.can_paint, look, filters))
    work.from_library = source == "library" or starter or not bench.can_paint
    work.remarks += ["A book has one look, so it is for every picture."] if look and photos else []
    work.remarks += [await fetch_starter(bench)] if starter else []
    async with trying_pictures(bench):
        bench.change(before.but(look=look or before.look))
        await (own.use_sent(work, pages, sent) if sent and pages else _fill(work, pages))
        changed = await give_look(work, anew=bool(look))
    bench.change(_passing_over(bench.story, before))
    return replies.told(work, replies.styled(work, changed, before.look) if look else "")


def _check(bench: Bench, wish: str, source: str | None) -> None:
    if len(wish) > _LONGEST_WISH:
        raise RequestError(f"Say what the picture should show in at most {_LONGEST_WISH} characters.")
    if is_sexual(wish):
        raise RequestError("I don't paint or look for anything sexual, or for anybody undressed.")
    if not may_be_painted(wish, bench.story.brief):
        raise RequestError("That picture would not suit this story's audience. Ask for another.")
    if source == "painter" and not bench.can_paint:
        raise RequestError(
            'No painter is chosen. Choose one with: talewright models --painter MODEL, or say "illustrate it" for'
            " pictures from the library."
        )


def _named(bench: Bench, numbers: list[int] | None, sent: Sequence[Photo], only_pages: bool) -> list[str]:
    """The pages among the passages that were named. A look is for the whole book, whichever photos it names."""
    if sent:  # The user counted the passages without them.
        bench.numbering = tuple(one for one in bench.numbering if all(one.id != photo.id for photo in sent))
    if any(photo.id not in {one.id for one in bench.story.untold()} for photo in sent):
        raise RequestError("That photo has its place in the story already, and no picture is used twice.")
    chosen = picked(bench, numbers) if numbers else []
    pages = [one.id for one in chosen if one.is_page]
    if chosen and not pages and only_pages:
        which = replies.named(bench.story, [one.id for one in chosen])
        raise RequestError(
            f'There is a photo of your own beside {which}, and it stays. I can give the photos a look: "watercolour".'
        )
    return pages


async def _fill(work: Work, pages: Sequence[str]) -> None:
    if pages and work.from_library:
        await retrieve(work, pages)
        if not work.wish:
            await own.use_portraits(work)
    elif pages:
        await paint(work, pages)


def _remove(bench: Bench, named: Sequence[str]) -> Outcome:
    story = bench.story
    pages = [page for page in named or [one.id for one in story.photos if one.is_page] if page in story.illustrations]
    if not pages:
        raise RequestError(f"There is no illustration {'there ' * bool(named)}to remove.")
    left = story.but(illustrations={key: one for key, one in story.illustrations.items() if key not in pages})
    bench.change(_passing_over(left, story) if named else left)
    return Outcome(f"I removed the picture{'s' * (len(pages) > 1)} of {replies.named(story, pages)}. The text stays.")


def _passing_over(story: Story, before: Story) -> Story:
    """A picture that was turned down is not found for this story again."""
    now = {one.original.id for one in story.illustrations.values()}
    gone = [one.original.id for key, one in before.illustrations.items() if one.original.id not in {key, *now}]
    return story.but(fiction=story.fiction.but(passed_over=tuple(dict.fromkeys([*story.fiction.passed_over, *gone]))))


def _where(story: Story, sent: Sequence[Photo]) -> Outcome:
    others = [one for one in story.photos if one not in sent]
    pages = bare_pages(story) or [one.id for one in others if one.is_page]
    if not pages:
        raise RequestError("There is no passage without a photo for that picture to go beside.")
    numbers = [number for number, one in enumerate(others, 1) if one.id in pages][:_MOST_BUTTONS]
    if len(sent) > 1:
        raise RequestError('Which passages are they for? Send them again, and say "use these for passages 1 and 2".')
    choices = (replies.button(f"Passage {number}", photos=[number], file=sent[0].id) for number in numbers)
    return Outcome("Which passage is that picture for?", choices=tuple(choices))


def _nothing_to_do(story: Story, named: Sequence[str]) -> Outcome:
    if named:
        other = replies.button("Another picture", photos=[story.number(page) for page in named], another=True)
        return Outcome(f"There is a picture beside {replies.named(story, named)} already.", choices=(other,))
    if not story.passages:
        raise RequestError("There is nothing to illustrate yet. Ask for a story first.")
    return Outcome(
        "Every passage has a picture. I can give them all one look.",
        choices=tuple(replies.button(capitalised(look), look=look) for look in get_args(Look) if look != story.look),
    )
