"""The features in the chat, timed to the moment when the page shows the result."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from statistics import median
from time import perf_counter

from evals.features import requests
from evals.features.session import Session, session
from evals.features.setup import Setup, row
from evals.features.staging import CONVERSATIONS, LONG, SHORT, TURNS
from story.edition import ENDINGS

_WHERE = "chat"
_LISTED = "[data-sidebar=content] a[href*='/thread/']"


def light(setup: Setup) -> None:
    with session(setup.with_history) as chat:
        row("Start: the server answers", _WHERE, perf_counter() - chat.started)
        chat.enter()
        row("Start: the page can be used", _WHERE, perf_counter() - chat.started)
        chat.send(requests.ONLY_TAKE_IN)
        row("Start: a first reply, with no model", _WHERE, perf_counter() - chat.started)
        with _timing(f"List {CONVERSATIONS:,} conversations", "with loading the page, until the latest show"):
            chat.enter()
            chat.wait_for(_LISTED)
        with _timing("Open a conversation", "with loading the page"):
            chat.enter(SHORT)
        with _timing(f"Open a conversation of {TURNS} turns", "with loading the page; the middle is folded"):
            chat.enter(LONG)
        row(f"A turn that does nothing, after {TURNS}", _WHERE, chat.send(requests.ONLY_TAKE_IN)[0])


def upload(setup: Setup) -> None:
    uploads = setup.uploads
    with _warm(setup.empty()) as chat:
        row("A turn that does nothing", _WHERE, chat.send(requests.ONLY_TAKE_IN)[0])
        for name, files in uploads.items():
            chat.enter()
            row(name, _WHERE, chat.send(requests.ONLY_TAKE_IN, files)[0])


def rules(setup: Setup) -> None:
    with _warm(setup.with_history, SHORT) as chat:
        _send(chat, {f"{name}, with no model": text for name, text in requests.WITHOUT_A_MODEL.items()})


def export(setup: Setup) -> None:
    with _warm(setup.with_history, SHORT) as chat:
        _send(chat, {f"Export {end}": f"/export {format}" for format, end in ENDINGS.items() if format != "audio"})
        with _timing("Export .talewright"):
            chat.client.get(f"/stories/{SHORT}/file").raise_for_status()


def story(setup: Setup) -> None:
    """The fiction and the audio too, since the models are loaded."""
    with session(setup.with_models()) as chat:
        with _responding(chat, "Slowest light request while the models load"):
            chat.enter()
            notices = chat.wait_for_models()
            row("Start: the models are ready", _WHERE, perf_counter() - chat.started, notices)
        with _responding(chat, "Slowest light request while the models run"):
            seconds, reply = chat.send(requests.BRIEF, setup.photos)
            row("Tell", _WHERE, seconds, reply[: requests.REPLY_SHOWN])
            _send(chat, requests.OF_THE_ALBUM)
            chat.enter()
            _send(chat, requests.FICTION)
            _send(chat, {f"Export {ENDINGS['audio']}, of that fiction": "/export audio"})


def _send(chat: Session, messages: Mapping[str, str]) -> None:
    for name, text in messages.items():
        seconds, reply = chat.send(text)
        row(name, _WHERE, seconds, reply[: requests.REPLY_SHOWN])


@contextmanager
def _warm(environment: Mapping[str, str], conversation: str = "") -> Iterator[Session]:
    """With a first turn behind it, which waits for what the server imports in the background."""
    with session(environment) as chat:
        chat.enter(conversation)
        chat.send(requests.ONLY_TAKE_IN)
        yield chat


@contextmanager
def _timing(feature: str, note: str = "") -> Iterator[None]:
    start = perf_counter()
    yield
    row(feature, _WHERE, perf_counter() - start, note)


@contextmanager
def _responding(chat: Session, feature: str) -> Iterator[None]:
    with chat.asking() as answers:
        yield
    row(feature, _WHERE, max(answers), f"of {len(answers)}, with a median of {median(answers):.3f}")
