"""Accounts, sessions and the limits on wrong passwords, on both databases."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from cli.main import main
from store.schema import metadata
from store.site import Site
from story.errors import LimitError, TalewrightError
from story.story import Story
from tests.chat.doing import record

argon2 = pytest.importorskip("argon2")
from store.accounts import Accounts, WrongPasswordError  # noqa: E402

RIGHT = "café au lait"


@pytest.fixture(params=["sqlite", "postgres"])
def site(request, home, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("TALEWRIGHT_DATABASE_URL", request.getfixturevalue("postgres_url"))
    with closing(Site.from_environment(home)) as opened:
        yield opened


@pytest.fixture
def accounts(site, monkeypatch):
    monkeypatch.setattr("store.accounts.PasswordHasher", lambda: argon2.PasswordHasher(1, 8, 1))
    opened = Accounts(site.database)
    opened.add("Ana", RIGHT)
    return opened


def outcome(accounts, password, address="10.0.0.1", name="ana", browser=""):
    try:
        return accounts.sign_in(name, password, address, browser).name
    except WrongPasswordError:
        return "wrong"
    except LimitError:
        return "wait"


def test_no_secret_is_kept_and_a_name_and_password_may_be_typed_in_other_ways(site, accounts):
    welcome = accounts.sign_in(" ANA ", "cafe\N{COMBINING ACUTE ACCENT} au lait", "10.0.0.1")
    assert outcome(accounts, "", name="my secret") == "wrong"
    assert accounts.signed_in([welcome.token, "another"]) == {welcome.token: "ana"}
    with site.database.reading() as connection:
        kept = str([connection.execute(select(table)).all() for table in metadata.sorted_tables])
    assert "$argon2id$" in kept
    assert [secret for secret in (RIGHT, welcome.token, "my secret", "10.0.0.1") if secret in kept] == []


def test_bad_names_and_passwords_are_refused(accounts):
    for name in ("", "Local", "a b", "../a", "-a", "a" * 65, "a\0"):
        with pytest.raises(TalewrightError, match="cannot be an account's name"):
            accounts.add(name, RIGHT)
        assert outcome(accounts, RIGHT, name=name) == "wrong"
    with pytest.raises(TalewrightError, match="already"):
        accounts.add("ANA", RIGHT)
    with pytest.raises(TalewrightError, match="from 8"):
        accounts.add("zoë", "short")
    assert list(accounts.names()) == ["ana"]


def test_an_unknown_name_costs_a_hash_and_is_limited_alike(accounts, monkeypatch):
    hashed, real = [], argon2.PasswordHasher.hash
    monkeypatch.setattr(argon2.PasswordHasher, "hash", lambda *given: hashed.append(1) or real(*given))
    assert [outcome(accounts, "guess", name="nobody") for _ in range(6)] == ["wrong"] * 5 + ["wait"]
    assert len(hashed) == 5


def test_a_session_ends_at_sign_out_expiry_a_new_password_and_removal(accounts, monkeypatch):
    first, second = (accounts.sign_in("ana", RIGHT, "").token for _ in range(2))
    accounts.sign_out(first)
    assert accounts.signed_in([first, second]) == {second: "ana"}
    accounts.set_password("ana", "another password")
    assert (accounts.signed_in([second]), outcome(accounts, RIGHT)) == ({}, "wrong")
    third = accounts.sign_in("ana", "another password", "").token
    monkeypatch.setattr("store.accounts.SESSION_LIFE", timedelta(seconds=-1))
    assert accounts.signed_in([third, accounts.sign_in("ana", "another password", "").token]) == {third: "ana"}
    accounts.remove("ana")
    accounts.add("ana", RIGHT)
    assert accounts.signed_in([third]) == {}


def test_a_password_that_changes_while_it_is_checked_opens_no_session(accounts, monkeypatch):
    monkeypatch.setattr(Accounts, "_matches", lambda *_: accounts.set_password("ana", "another password") or True)
    assert outcome(accounts, RIGHT) == "wrong"


def test_a_new_password_does_not_unlock_an_account_that_was_locked_meanwhile(accounts, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Accounts, "_matches", lambda *_: accounts.lock("ana") or True)
        with pytest.raises(WrongPasswordError):
            accounts.sign_in("ana", RIGHT, "10.0.0.1", new="another password")
    assert outcome(accounts, "another password") == "wrong"


def test_parallel_guesses_at_two_replicas_share_one_limit_which_passes(home, accounts, monkeypatch):
    with closing(Site.from_environment(home)) as other, ThreadPoolExecutor(8) as pool:
        tried = list(pool.map(outcome, [accounts, Accounts(other.database)] * 12, ["guess"] * 24))
    tried += [outcome(accounts, "guess") for _ in range(5)]
    assert tried.count("wrong") == 5
    assert (outcome(accounts, RIGHT), outcome(accounts, RIGHT, "10.0.0.2")) == ("wait", "ana")
    monkeypatch.setattr("store.attempts.WINDOW", timedelta())
    assert outcome(accounts, RIGHT) == "ana"


def test_many_addresses_are_limited_too_but_do_not_lock_out_a_known_browser(accounts):
    accounts.add("ben", RIGHT)
    known, bens = (accounts.sign_in(name, RIGHT, "").browser for name in ("ana", "ben"))
    assert [outcome(accounts, "guess", f"2001:db8::{n}") for n in range(6)] == ["wrong"] * 5 + ["wait"]
    assert [outcome(accounts, "guess", f"10.0.1.{n}") for n in range(26)] == ["wrong"] * 25 + ["wait"]
    assert [outcome(accounts, RIGHT, browser=mark) for mark in ("", bens, "é.x", known)] == ["wait"] * 3 + ["ana"]
    assert [outcome(accounts, "guess", browser=known) for _ in range(6)] == ["wrong"] * 5 + ["wait"]


def test_a_class_at_one_address_still_gets_in_after_many_mistakes(accounts):
    assert {outcome(accounts, "oops", name=f"pupil{n}") for n in range(55)} == {"wrong"}
    assert [outcome(accounts, password) for password in (RIGHT, "oops", RIGHT)] == ["ana", "wrong", "ana"]
    assert [outcome(accounts, "oops", name="pupil1") for _ in range(2)] == ["wrong", "wait"]


def test_the_command_adds_lists_and_removes_with_all_that_was_kept(site, accounts, monkeypatch, capfd):
    def run(*words, given=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(given))
        return main(["accounts", *words]), "".join(capfd.readouterr())

    monkeypatch.setattr("chat.server.sockets.LOOK_SECONDS", 0)
    assert run("add", "Ben", given=" ben's password\r\n") == (0, "Added ben.\n")
    assert outcome(accounts, " ben's password", name="ben") == "ben"
    assert [json.loads(line)["account"] for line in run("list", "--json")[1].splitlines()] == ["ana", "ben"]
    assert "no account 'cy'" in run("password", "cy")[1]
    for name in ("ana", "ben"):
        record(site.store(name), f"of-{name}", "Hello", Story())
    assert "Add --yes" in run("remove", "ben")[1]
    assert run("remove", "ben", "--yes")[0] == 0
    assert (list(accounts.names()), [len(site.store(name).conversations()) for name in ("ana", "ben")]) == (
        ["ana"],
        [1, 0],
    )


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "stories.example.org"])
def test_beyond_loopback_the_server_needs_an_account_and_an_address(home, host, monkeypatch, capsys):
    monkeypatch.setattr("chat.server.launch.listen", lambda *_: pytest.fail("It listened."))
    assert main(["serve", "--host", host, "--address", "https://stories.example.org"]) == 1
    assert "There is no account" in capsys.readouterr().err
    with closing(Site.from_environment(home)) as site:
        Accounts(site.database).add("ana", RIGHT)
    assert main(["serve", "--host", host]) == 1
    assert "--address" in capsys.readouterr().err
