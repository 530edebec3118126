"""How many revisions reach their outcome, and how long each takes beside telling the album.

Each request goes in plain words through the entry that users have, as a branch from the first story. The outcomes are
tested here with plain counts and patterns, not with the code that the tools use.
"""

import argparse
import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import aclosing, closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from agent.runner import run_turn
from backends.models import Models
from store.home import home_folder
from store.settings import load_settings
from store.store import Store
from story.events import Finished
from story.photo import Upload
from story.story import Story
from story.text import edit_ratio, mentions, sentences, word_count
from story.turn import Message

_BRIEF = "A day out with my brother Theo"


@dataclass(frozen=True)
class Case:
    kind: str
    request: str
    number: int | None
    """The one passage that may change."""
    reached: Callable[[str, str], bool]
    """Of the old and the new text of that passage, or of the whole story."""


def cases(story: Story, random: Random) -> Iterator[Case]:
    def one(kind: str, request: str, reached: Callable[[str, str], bool], number: int = 0) -> Case:
        number = number or random.randint(1, len(story.passages))
        return Case(kind, request.format(number), number, reached)

    def seen() -> tuple[int, str]:
        claims = [
            (number, check.claim)
            for number, passage in enumerate(story.passages, 1)
            for check in passage.checks
            if check.passed and mentions(passage.text, check.claim)
        ]
        return random.choice(claims)

    def rewritten(old: str, new: str) -> bool:
        return edit_ratio(old, new) > 0.3

    def tail_rewritten(old: str, new: str) -> bool:
        return new.startswith(sentences(old)[0]) and sentences(old)[-1] not in new

    yield one("shorter", "make passage {} shorter", lambda old, new: word_count(new) < 0.9 * word_count(old))
    yield one("longer", "make passage {} longer", lambda old, new: word_count(new) > 1.1 * word_count(old))
    yield one("words", "cut passage {} to 25 words", lambda _, new: 20 <= word_count(new) <= 32)
    yield one("words", "make passage {} 100 words", lambda _, new: 80 <= word_count(new) <= 122)
    yield one("rewrite", "rewrite passage {}", rewritten)
    yield one("part", "in passage {}, keep the first sentence and rewrite the rest", tail_rewritten)
    for tone in ("funnier", "sadder", "more poetic"):
        yield one("tone", f"make passage {{}} {tone}", rewritten)
    yield one("audience", "rewrite passage {} for a five-year-old", rewritten)
    yield one("add", "add that we were hungry to passage {}", lambda _, new: mentions(new, "hungry"))
    yield one("add", "add a kite to passage {}", lambda _, new: mentions(new, "kite"))
    number, gone = seen()
    yield one("remove", f"take the {gone} out of passage {{}}", lambda _, new: not mentions(new, gone), number)
    number, wrong = seen()
    yield one(
        "correct",
        f"in photo {{}} that's a gazebo, not a {wrong}",
        lambda _, new: "gazebo" in new.lower() and not mentions(new, wrong),
        number,
    )
    yield Case("rename", "change Theo to Malik", None, lambda _, new: "Malik" in new and "Theo" not in new)
    yield Case("shorter", "make the whole story shorter", None, lambda old, new: len(new) < 0.9 * len(old))
    first_person = r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us)\b"
    yield Case("person", "tell it in the third person", None, lambda _, new: not re.search(first_person, new))
    yield Case("person", "tell it in the second person", None, lambda _, new: not re.search(first_person, new))
    past = r"\b(?:was|were|(?:I|[Ww]e) (?:\w+ed|saw|found|felt|stood))\b"
    yield Case("tense", "use the present tense", None, lambda _, new: not re.search(past, new))


def outcome(case: Case, old: Story, new: Story, reply: str) -> str:
    before, after = ([passage.text for passage in story.passages] for story in (old, new))
    if before == after:
        return "said so" if "stay" in reply else "WRONG"
    if case.number is None:
        return "reached" if case.reached(" ".join(before), " ".join(after)) else "WRONG"
    was, is_ = before.pop(case.number - 1), after.pop(case.number - 1)
    return "reached" if before == after and case.reached(was, is_) else "WRONG"


async def _turn(store: Store, models: Models, conversation: str, message: Message) -> Finished:
    async with aclosing(run_turn(store, models, conversation, message)) as events:
        return [event async for event in events if isinstance(event, Finished)][0]  # noqa: RUF015


async def _measure(store: Store, albums: list[Path], seed: int) -> None:
    models = Models(load_settings(home_folder()), home_folder())
    print(models.describe())
    outcomes: list[str] = []
    shares: list[float] = []
    for album in albums:
        conversation = store.open_conversation()
        told = await _turn(store, models, conversation, Message(_BRIEF, (Upload(album, album.name),), seed=seed))
        read = {path: path.stat().st_mtime_ns for path in store.home.glob("photos/*/seen-*")}
        print(f"\n{album.name}: {len(told.story.passages)} passages in {told.turn.usage.seconds:.1f} s")
        for case in cases(told.story, Random(f"{seed} {album.name}")):
            done = await _turn(store, models, conversation, Message(case.request, seed=seed + len(outcomes), after=1))
            outcomes.append(outcome(case, told.story, done.story, done.turn.reply))
            share = done.turn.usage.seconds / told.turn.usage.seconds
            shares += [share] if case.number else []
            print(f"{outcomes[-1]:8} {share:5.2f}  {case.request}  [{done.turn.reply}]")
            if case.number:
                print(f"{'':16}{done.story.passages[case.number - 1].text}", flush=True)
        again = [path for path in store.home.glob("photos/*/seen-*") if read.get(path) != path.stat().st_mtime_ns]
        print(f"Photos encoded again: {len(again)}")
    print(
        f"\nOf {len(outcomes)}:", ", ".join(f"{outcomes.count(one)} {one}" for one in ("reached", "said so", "WRONG"))
    )
    over = sum(share >= 0.2 for share in shares)
    print(f"One passage, as a share of the album's time: median {median(shares):.2f}, {over} of {len(shares)} over 0.2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", nargs="+", type=Path, metavar="ALBUM")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        asyncio.run(_measure(store, args.albums, args.seed))


if __name__ == "__main__":
    main()
