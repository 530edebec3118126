"""`talewright batch`: a folder of albums in, a book for each out."""

import argparse
import asyncio
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import FrameType
from urllib.parse import urlsplit

from backends.models import Models
from cli import arguments
from cli.batch_report import BatchReport
from cli.book_options import add_book_options, book_options
from cli.output import note, open_output
from jobs.batch.albums import check_places, find_albums
from jobs.batch.books import open_books
from jobs.batch.press import Press
from jobs.batch.run import Batch
from jobs.batch.work import Order, Worker
from store.home import home_folder
from store.scratch import clear_crashed
from store.settings import load_settings
from story.edition import ENDINGS, Format
from story.errors import TalewrightError
from story.settings import Settings
from story.text import counted, listed

_FORMATS: dict[str, Format] = {name: one for one, ending in ENDINGS.items() for name in (one, ending[1:])}
_MOST_WORKERS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=_path, metavar="FOLDER", help="it holds a folder or a ZIP for each album")
    parser.add_argument("--out", type=_path, required=True, metavar="DIR", help="where the books go")
    parser.add_argument("--format", type=str.lower, choices=_FORMATS, default="pdf", help="pdf, unless given")
    parser.add_argument(
        "--brief", type=arguments.text, default="", metavar="TEXT", help="for all albums; each may add a brief.txt"
    )
    parser.add_argument("--yes", action="store_true", help="go ahead at a paid endpoint")
    arguments.add_seed(parser)
    parser.add_argument("--ray", type=_address, metavar="ADDRESS", help="work on the Ray cluster at HOST:PORT, or auto")
    parser.add_argument("--workers", type=_workers, metavar="N", help="with --ray; one for each node, unless given")
    add_book_options(parser)


def run(args: argparse.Namespace) -> int:
    order = Order(args.brief, args.seed, _FORMATS[args.format], book_options(args))
    order.options.check(order.format)
    if args.workers and not args.ray:
        raise TalewrightError("--workers goes only with --ray.")
    if args.ray and not find_spec("ray"):
        raise TalewrightError("--ray needs Ray. Install Talewright with its extra: pip install 'talewright[ray]'")
    check_places(args.folder, args.out)
    settings = load_settings(home_folder())
    clear_crashed(home_folder())
    with open_output(args.json) as output, open_books(args.out, order.ending) as books:
        if not (albums := find_albums(args.folder, books.files())):
            raise TalewrightError(f"{args.folder} holds no album: no folder, ZIP or photo.")
        if not albums[-1].loose and (args.folder / "brief.txt").is_file():
            note(f"{args.folder / 'brief.txt'} is in no album, and is not used. For all albums, give --brief.")
        with closing(BatchReport(output, len(albums))) as report:
            batch = Batch(books, order, report.show)
            if waiting := batch.plan(albums):
                report.pause()
                _need_consent(settings, waiting, args.yes)
                with ExitStack() as stack:
                    workers = _hire(args, settings, waiting, stack)
                    with _stopped_by_sigterm():  # Only now: Ray sets a handler of its own as it connects.
                        asyncio.run(batch.run(workers))
    return int(bool(report.failed))


def _hire(args: argparse.Namespace, settings: Settings, albums: int, stack: ExitStack) -> Sequence[Worker]:
    models = Models(settings, home_folder())
    if not args.ray:
        note(models.describe())
        return [Press(models, home_folder())]
    from jobs.batch.cluster import workers_on

    workers = stack.enter_context(workers_on(args.ray, settings, args.workers, albums))
    note(f"The original photos and the briefs go to {counted(len(workers), 'worker')} on the cluster at {args.ray}.")
    note(f"As each worker sees it: {models.describe()}")
    return workers


def _need_consent(settings: Settings, albums: int, agreed: bool) -> None:
    hosts = list(dict.fromkeys(urlsplit(choice.url or "").netloc for choice in settings.paid().values()))
    if hosts and not agreed:
        raise TalewrightError(
            f"{listed(hosts)} may charge for the {counted(albums, 'album')} to be told. To agree, add --yes."
        )


@contextmanager
def _stopped_by_sigterm() -> Iterator[None]:
    """A scheduler stops a job so, and that should leave as little behind as Ctrl-C does."""

    def stop(number: int, frame: FrameType | None) -> None:
        handler = signal.getsignal(signal.SIGINT)  # While the albums run, asyncio's, which cancels them.
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _path(given: str) -> Path:
    return arguments.upload(given).path


def _address(given: str) -> str:
    if not re.fullmatch(r"auto|([\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}", given):
        raise argparse.ArgumentTypeError("give the head node's HOST:PORT, as `ray start` printed it, or auto")
    return given


def _workers(given: str) -> int:
    if not given.isdecimal() or not 1 <= int(given) <= _MOST_WORKERS:
        raise argparse.ArgumentTypeError(f"{given!r} is not a whole number from 1 to {_MOST_WORKERS}")
    return int(given)
