from contextlib import ExitStack, closing
from traceback import format_exception

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import make_url, text

from store.schema import metadata
from store.site import Site
from story.errors import BusyError, NewerError, NotFoundError, StoreError
from tests.services import free_ports
from tests.store.making import add_turn, on

pytestmark = on("postgres")


def test_the_migrations_build_the_schema_and_a_dead_host_is_looked_for(replica):
    with replica().database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert connection.scalar(text("SHOW tcp_keepalives_idle")) == "10"


def test_a_newer_format_is_refused(backend, postgres_url, home, monkeypatch):
    monkeypatch.setenv("TALEWRIGHT_DATABASE_URL", postgres_url)
    with closing(Site.from_environment(home)) as site, site.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(NewerError, match="format 999"):
        Site.from_environment(home)


def test_fifty_running_turns_hold_one_connection(replica):
    site = replica()
    with ExitStack() as stack:
        for number in range(50):
            stack.enter_context(site.store("ana").turn_lock(str(number)))
        with site.database.reading() as connection:
            holders = connection.scalars(text("SELECT pid FROM pg_locks WHERE locktype = 'advisory'")).all()
    assert (len(holders), len(set(holders))) == (50, 1)


def test_a_reader_sees_one_moment_and_a_writer_keeps_no_other_owner_waiting(replica):
    site = replica()
    count = text("SELECT count(*) FROM conversations")
    with site.database.reading() as reading, site.database.of("ben").writing():
        assert reading.scalar(count) == 0
        site.store("ana").open_conversation()
        assert reading.scalar(count) == 0


def test_after_a_restart_all_goes_on_and_a_running_turn_has_its_lock_again(replica, postgres):
    site, there = replica(), replica().store("ana")
    here = site.store("ana")
    with here.turn_lock("walk"):
        add_turn(here, "walk", "Before")
        postgres.stop()
        postgres.start()
        add_turn(here, "walk", "After")
        with pytest.raises(BusyError), there.turn_lock("walk", wait=0):
            pass
        postgres.stop()
        try:
            for use in (site.check, here.conversations, here.turn_place().__enter__):
                with pytest.raises(StoreError, match="The database cannot be used"):
                    use()
        finally:
            postgres.start()
        site.check()
        with pytest.raises(BusyError), there.turn_lock("walk", wait=0):
            pass
    with there.turn_lock("walk", wait=0):
        assert [turn.text for turn in there.turns("walk")] == ["Before", "After"]


def test_a_nul_stays_in_a_message_and_breaks_no_name(store):
    add_turn(store, "walk", "a\0b")
    store.rename("walk", "c\0d")
    assert (store.turns("walk")[0].text, store.conversation("walk").title) == ("a\0b", "c\ufffdd")
    assert (store.conversations(id_start="\0"), store.characters.forget("\0")) == ([], False)
    with pytest.raises(NotFoundError):
        store.turns("walk\0")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://talewright:{secret}@127.0.0.1:{port}/any", "password authentication failed"),
        ("postgresql://talewright:{secret}@127.0.0.1:{closed}/any", "cannot be used: connection"),
        ("postgresql://talewright:x@{secret}@127.0.0.1:{port}/any", "%40"),
        ("postgresql://talewright:{secret}", "must read"),
        ("mysql://talewright:{secret}@127.0.0.1/any", "must read"),
        ("host=127.0.0.1 password={secret}", "must read"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(backend, reused_url, home, monkeypatch, url, cause):
    written = url.format(secret="hunter2", port=make_url(reused_url).port, closed=free_ports(1)[0])
    monkeypatch.setenv("TALEWRIGHT_DATABASE_URL", written)
    with pytest.raises(StoreError, match=cause) as raised:
        Site.from_environment(home)
    assert "hunter2" not in "".join(format_exception(raised.value))


def test_a_database_that_cannot_hold_every_script_is_refused(backend, postgres, home, monkeypatch):
    with postgres.database("ENCODING LATIN1 TEMPLATE template0") as url:
        monkeypatch.setenv("TALEWRIGHT_DATABASE_URL", url)
        with pytest.raises(StoreError, match="encoding is LATIN1"):
            Site.from_environment(home)
