"""A chat server in a process of its own, with a tab of Chromium on it."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import perf_counter, sleep

import httpx
from playwright.sync_api import Page, sync_playwright

from evals.command import TALEWRIGHT
from story.errors import TalewrightError

_LONGEST_SECONDS = 1800
_ASKING_SECONDS = 0.5
_ONLY_THIS_COMPUTER = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@dataclass(frozen=True)
class Session:
    page: Page
    client: httpx.Client
    link: str
    started: float
    """When the server's process was."""

    def enter(self, conversation: str = "") -> None:
        self.page.goto(self.link.replace("/?", f"/thread/{conversation}?") if conversation else self.link)
        self.page.wait_for_url(lambda url: "token=" not in url, wait_until="commit")
        self.wait_for("#upload-button:enabled")
        if conversation:
            self.wait_for(".tw-reply[data-last=true]")
            self.wait_for(".tw-passage")

    def wait_for(self, selector: str, count: int = 1) -> None:
        # Playwright's own waits ask less and less often, and would add up to half a second.
        there = "([selector, count]) => document.querySelectorAll(selector).length >= count"
        began = perf_counter()
        while not self.page.evaluate(there, [selector, count]):
            if perf_counter() - self.started > _LONGEST_SECONDS:
                raise TalewrightError(f"The page never showed {selector}.")
            sleep(0.05 + (perf_counter() - began) / 50)  # Asking takes the processor from a long turn.

    def send(self, text: str, files: Sequence[Path] = ()) -> tuple[float, str]:
        """The seconds from attaching or sending to the finished reply, and its words."""
        replies = self.page.locator(".tw-reply").count()
        self.page.fill("#chat-input", text)
        start = perf_counter()
        if files:
            self.page.set_input_files("#upload-button-input", files)
            self.wait_for("#attachments > *", len(files))
        self.wait_for("#chat-submit:enabled")
        self.page.click("#chat-submit")
        self.wait_for(".tw-reply:not([data-status=running])", replies + 1)
        seconds, reply = perf_counter() - start, self.page.locator(".tw-reply").last
        words = " ".join(reply.locator(".tw-remark").all_text_contents())
        if reply.get_attribute("data-status") != "done":
            raise TalewrightError(f"{text!r} failed in the chat: {words}")
        return seconds, words

    def wait_for_models(self) -> str:
        """Gives the notices."""
        while (status := self.client.get("/models").json())["loading"]:
            sleep(_ASKING_SECONDS)
        return " ".join(status["notices"])

    @contextmanager
    def asking(self) -> Iterator[list[float]]:
        """Meanwhile asks the server for something light, again and again. The list gets the seconds of each answer."""
        answers: list[float] = []
        enough = Event()

        def ask() -> None:
            while not answers or not enough.wait(_ASKING_SECONDS):
                answers.append(self.client.get("/user").raise_for_status().elapsed.total_seconds())

        with ThreadPoolExecutor(1) as pool:
            asked = pool.submit(ask)
            try:
                yield answers
            finally:
                enough.set()
        asked.result()


@contextmanager
def session(environment: Mapping[str, str]) -> Iterator[Session]:
    """It begins when the server has answered for the first time."""
    if not (chromium := shutil.which("chromium")):
        raise TalewrightError("Timing the chat needs chromium on PATH. `--where cli` does without.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=_ONLY_THIS_COMPUTER) as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        command, started = [*TALEWRIGHT, "chat", "--no-browser"], perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                links = (found[0] for line in server.stdout or () if (found := re.search(r"http://\S+=\S+", line)))
                if not (link := next(links, None)):
                    raise TalewrightError("The chat did not start.")
                with httpx.Client(base_url=link.partition("/?")[0], timeout=120, trust_env=False) as client:
                    client.get(link, follow_redirects=True).raise_for_status()
                    yield Session(page, client, link, started)
            finally:
                server.kill()
