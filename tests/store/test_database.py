import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from store import migrations
from store.schema import REVISION, metadata
from store.sqlite import Sqlite
from story.errors import StoreError


@pytest.fixture
def path(tmp_path):
    Sqlite(tmp_path / "test.db").close()
    return tmp_path / "test.db"


def test_the_migrations_build_the_schema(path):
    with closing(Sqlite(path)) as database, database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        for name, table in metadata.tables.items():  # Alembic does not compare primary keys.
            built = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert built == [column.name for column in table.primary_key]
    assert ScriptDirectory(migrations.__path__[0]).get_current_head() == REVISION


def test_a_newer_format_is_refused_and_left_alone(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"newer Talewright \(format 999\)"):
        Sqlite(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 100, lambda data: data[:5000]])
def test_a_damaged_database_is_named_and_left_alone(path, damage):
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    with pytest.raises(StoreError, match=r"test\.db failed: (file is not a database|.* malformed)"):
        Sqlite(path)
    assert path.read_bytes() == damaged


def test_verify_finds_damage_that_opening_does_not(path):
    with closing(Sqlite(path)) as database:
        database.verify()
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)
    with closing(Sqlite(path)) as database, pytest.raises(StoreError, match=r"test\.db"):
        database.verify()


def test_a_place_where_no_file_can_be_made_is_named(tmp_path):
    with pytest.raises(StoreError, match=r"Cannot open .*test\.db"):
        Sqlite(tmp_path / "missing" / "test.db")
