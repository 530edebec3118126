import shutil
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from store.store import Store
from tests.chat.running import WITH_FAKE, started

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    with started(WITH_FAKE, tmp_path_factory.mktemp("chat")) as running:
        yield running
        assert running.log.read_text(encoding="utf-8") == ""


@pytest.fixture
def saved(chat):
    with closing(Store(chat.home)) as store:
        yield store


# Not for the whole session: Playwright holds the thread's event loop, which async tests need.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Every test that uses it also checks that the page raised no error and asked for nothing from elsewhere."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: is_local(request.url) or faults.append(request.url))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield context.new_page()
    assert faults == []


def is_local(url):
    return urlsplit(url.removeprefix("blob:")).hostname == "127.0.0.1"
