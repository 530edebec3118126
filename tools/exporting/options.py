"""The options that shape one exported book. The story keeps its own choices."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from store.store import Store
from story.edition import ENDINGS, ON_PAPER, Format, Paper, Quality
from story.errors import TalewrightError
from story.events import Event
from story.story import Story
from tools.exporting.choosing import unwritten, with_choices


@dataclass(frozen=True)
class BookOptions:
    paper: Paper | None
    quality: Quality
    cover: int | None
    dedication: str | None

    def check(self, format: Format | None) -> None:
        """Refuses an option that would have no effect. None stands for a file that is no book, or for no file."""
        fitting: dict[str, tuple[bool, tuple[Format, ...]]] = {
            "--paper": (self.paper is not None, ON_PAPER),
            "--print": (self.quality == "print", ("pdf",)),
            "--cover": (self.cover is not None, tuple(one for one in ENDINGS if one != "audio")),
            "--dedication": (self.dedication is not None, tuple(ENDINGS)),
        }
        for option, (given, formats) in fitting.items():
            if given and format not in formats:
                endings = ", ".join(ENDINGS[one] for one in formats)
                raise TalewrightError(f"{option} goes only with a file that ends in {endings}.")
        with_choices(Story(), None, None, self.dedication)

    async def write(
        self, store: Store, story: Story, format: Format, path: Path, emit: Callable[[Event], None]
    ) -> tuple[str, ...]:
        """Gives warnings."""
        from tools.exporting.book import book_of
        from tools.exporting.formats import write_book

        story = with_choices(story, self.paper, self.cover, self.dedication)
        written = await write_book(book_of(story, store.files), format, path, story.edition.paper, self.quality, emit)
        return tuple(filter(None, [unwritten(story), *written.warnings]))
