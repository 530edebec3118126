"""The door of a running server, by HTTP and in Chromium."""

import signal
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from store.site import Site
from tests.chat.conftest import browser, page  # noqa: F401
from tests.chat.doing import button, conversation_in, ended, photo_file, send, steering
from tests.server.serving import PASSWORD, WITH_FAKE, Person, serving

pytest.importorskip("argon2")
from chat.server.address import Address
from store.accounts import Accounts

PUBLIC = "https://stories.example.org"


def add(home, *names):
    with closing(Site.from_environment(home)) as site:
        for name in names:
            Accounts(site.database).add(name, PASSWORD)


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """The tests are its proxy."""
    options = ("--address", "https://Stories.example.org:443/", "--proxy", "127.0.0.1")
    with serving(tmp_path_factory.mktemp("proxied"), *options, command=WITH_FAKE) as server:
        assert "There is no account yet" in server.process.stdout.readline()
        add(server.home, "ana", "ben")
        yield server


def through(server, **transport):
    headers = {"Host": "stories.example.org", "Origin": PUBLIC}
    return httpx.Client(base_url=server.direct, headers=headers, transport=httpx.HTTPTransport(**transport), timeout=60)


def sign_in(client, name, password=PASSWORD, sender="10.0.0.1", **fields):
    return client.post(
        "/login", data={"name": name, "password": password, **fields}, headers={"X-Forwarded-For": sender}
    )


def test_nothing_opens_without_a_session(proxied):
    with through(proxied) as client:
        client.headers["Cookie"] = "talewright_session=made-up; access_token=made-up"
        page = client.get("/thread/abc")
        assert (page.status_code, 'name="next" value="/thread/abc"' in page.text) == (401, True)
        paths = ("/user", "/models", "/project/settings", "/public/main.js", "/photos/x", "/docs")
        assert {client.request(how, path).status_code for path in paths for how in ("GET", "POST")} == {401}


def test_cookies_are_private_and_only_our_own_host_and_origin_count(proxied):
    with through(proxied) as client:
        welcome = sign_in(client, "ana", next="/thread/abc")
        assert (welcome.status_code, welcome.headers["location"]) == (303, "/thread/abc")
        cookies = [cookie.split("; ") for cookie in welcome.headers.get_list("set-cookie")]
        assert [{"HttpOnly", "SameSite=lax", "Secure"} <= set(cookie) for cookie in cookies] == [True, True]
        client.headers["Cookie"] = cookies[0][0]
        assert client.get("/user").json()["identifier"] == "ana"
        for wrong in (
            {"Host": f"127.0.0.1:{proxied.port}", "X-Forwarded-Host": "stories.example.org"},
            {"Origin": "http://stories.example.org"},
            {"Sec-Fetch-Site": "same-site"},
        ):
            assert {client.post(path, headers=wrong).status_code for path in ("/login", "/logout", "/import")} == {403}
        assert set(client.get("/models").json()) == {"description", "loading", "notices", "account"}
        assert client.post("/project/file", content=iter([b"of no stated length"])).status_code == 411
        assert sign_in(client, "ana", next="//elsewhere.example").headers["location"] == "/"
        assert client.get("/user").status_code == 401


def test_a_wrong_name_reads_like_a_wrong_password_and_stays_text(proxied):
    with through(proxied) as client:
        known, unknown = (sign_in(client, name, "guess") for name in ("ana", '"><b>'))
        assert (known.status_code, unknown.status_code) == (401, 401)
        assert unknown.text == known.text.replace('value="ana"', 'value="&#34;&gt;&lt;b&gt;"')


def test_a_person_who_knows_their_password_can_choose_a_new_one(proxied):
    add(proxied.home, "cleo")
    new = {"new": "another long one", "again": "another long one"}
    with through(proxied) as client:

        def get(path, welcome):
            return client.get(path, headers={"Cookie": welcome.headers["set-cookie"].split(";")[0]})

        def holds(welcome):
            return get("/user", welcome).is_success

        elsewhere = sign_in(client, "cleo")
        for refused, status, cause in (
            (sign_in(client, "cleo", "guess", **new), 401, "is wrong"),
            (sign_in(client, "cleo", new="another long one"), 400, "differ"),
            (sign_in(client, "cleo", new="short", again="short"), 400, "from 8 to"),
        ):
            assert refused.status_code == status
            assert all(words in refused.text for words in (cause, "<details open>", "all the fields again"))
        same = sign_in(client, "cleo", new=PASSWORD, again=PASSWORD)
        assert (same.headers["location"], holds(same), holds(elsewhere)) == ("/", True, True)
        changed = sign_in(client, "cleo", next="/thread/abc", **new)
        assert (holds(changed), holds(elsewhere)) == (True, False)
        confirmed = get(changed.headers["location"], changed).text
        assert all(words in confirmed for words in ("Your password is changed", 'action="/thread/abc"'))
        assert "Your password is changed" not in get(changed.headers["location"], elsewhere).text
        assert "try signing in with the new one" in sign_in(client, "cleo", **new).text
        assert [sign_in(client, "cleo", one).status_code for one in (PASSWORD, new["new"])] == [401, 303]


@pytest.mark.skipif("sys.platform != 'linux'", reason="needs a second loopback address")
def test_only_the_proxy_can_say_where_an_attempt_is_from(proxied):
    with through(proxied, local_address="127.0.0.2") as stranger, through(proxied) as proxy:
        assert [sign_in(stranger, "ben", "guess", f"10.1.0.{n}").status_code for n in range(6)] == [401] * 5 + [429]
        assert sign_in(proxy, "ben", sender="10.1.0.1, 127.0.0.2").status_code == 429
        assert sign_in(proxy, "ben", sender="127.0.0.2, 10.1.0.1").status_code == 303


def test_an_address_is_written_as_a_browser_would():
    given = ("http://[::1]:80", "https://Bücher.example:8443/")
    assert [Address.public(one).url for one in given] == ["http://[::1]", "https://xn--bcher-kva.example:8443"]
    for wrong in (
        "example.org",
        "ftp://example.org",
        "https://example.org/app",
        "https://a:b@example.org",
        "http://a:b",
    ):
        with pytest.raises(Exception, match="--address must be like"):
            Address.public(wrong)


def enter(page, password):  # noqa: F811
    page.get_by_label("Name").fill("Ana")
    page.get_by_label("Password", exact=True).fill(password)
    button(page, "Sign in").click()


@pytest.mark.browser
@pytest.mark.skipif("os.name != 'posix'", reason="needs SIGSTOP")
def test_a_user_signs_in_outlives_the_process_and_signs_out(page, tmp_path):  # noqa: F811
    add(tmp_path / "home", "ana")
    photo = photo_file(tmp_path / "a.jpg", "teal")
    with serving(tmp_path, command=WITH_FAKE) as server, steering(server, "hold-writer"):
        page.goto(server.origin)
        enter(page, "a wrong password")
        expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
        enter(page, PASSWORD)
        expect(page.locator("#tw-models")).to_contain_text("stay on this server")
        expect(page.locator("#tw-account")).to_contain_text("Signed in as ana.")
        expect(button(page, "Change").or_(page.locator("#tw-first-run:visible"))).to_have_count(0)
        expect(page.locator("#upload-button")).to_be_enabled()
        send(page, "Our day", [photo])
        conversation = conversation_in(page)
        expect(page.locator(".tw-sent img")).to_have_count(1)
        with page.expect_response("**/project/file?*"):
            page.set_input_files("#upload-button-input", [photo_file(tmp_path / "b.jpg", "gold")])
        second = page.context.new_page()
        second.goto(server.origin)
        expect(button(second, "Commands")).to_be_visible()
        server.process.send_signal(signal.SIGSTOP)
        send(second, "Never saved")
        server.process.kill()
        server.process.wait()

    with serving(tmp_path, "--port", str(server.port), command=WITH_FAKE) as server:
        expect(second.locator("#tw-lost blockquote")).to_have_text("Never saved")
        second.close()
        ended(page, "stopped")
        expect(page.locator("#tw-lost blockquote")).to_have_count(0)
        expect(page.locator("#tw-lost")).to_contain_text("attach them again")
        send(page, "And this one")
        expect(ended(page, "failed", 2)).to_contain_text("no longer has 1 file")
        expect(page.locator("#tw-lost")).to_have_count(0)
        send(page, "continue")
        expect(page.locator(".tw-reply").last).to_have_attribute("data-status", "done")
        expect(page.locator(".tw-passage")).to_have_count(1)
        assert conversation_in(page) == conversation

        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        with httpx.Client(cookies=cookies) as http, (same := Person(server.origin, http)).tab(conversation) as other:
            button(page, "Sign out").click()
            expect(button(page, "Sign in")).to_be_visible()
            with pytest.raises(ConnectionClosed):
                other.until(lambda *_: False, timeout=20)
            with pytest.raises(InvalidStatus, match="403"), same.socket():
                pass
        assert '"error"' not in server.log.read_text(encoding="utf-8")
