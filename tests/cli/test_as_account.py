"""Ordinary commands on a server."""

import sys
from contextlib import closing

import pytest
from sqlalchemy import insert

from cli.checks import examine
from store.schema import accounts
from store.site import Site


def first_findings(monkeypatch):
    monkeypatch.setattr("cli.checks._models", None)  # Nothing is looked at after the settings.
    return {name: finding for name, finding in examine() if name in ("database", "server", "account")}


def test_import_as_an_account_moves_a_conversation(talewright, saved, postgres_url, home, tmp_path, monkeypatch):
    saved("walk")
    assert talewright("export", "walk", file := tmp_path / "walk.talewright").status == 0
    monkeypatch.setenv("TALEWRIGHT_DATABASE_URL", postgres_url)
    assert "Set TALEWRIGHT_ACCOUNT" in talewright("list").cause
    assert {name: one.status for name, one in first_findings(monkeypatch).items()} == {"server": "ok"}
    monkeypatch.setenv("TALEWRIGHT_ACCOUNT", "Ana")
    assert "There is no account" in talewright("import", file).cause
    with closing(Site.from_environment(home)) as site:
        with site.database.writing() as connection:
            connection.execute(insert(accounts).values(name="ana", password_hash="", created=""))
        assert talewright("import", file).status == 0
        assert [one.title for one in site.store("ana").conversations()] == ["A walk"]
    assert "Conversations: 1. Room used: " in first_findings(monkeypatch)["account"].detail


@pytest.mark.parametrize(("variable", "package"), [("DATABASE_URL", "psycopg"), ("BUCKET", "boto3")])
def test_a_missing_extra_is_named(talewright, monkeypatch, variable, package):
    monkeypatch.setenv("TALEWRIGHT_ACCOUNT", "ana")
    monkeypatch.setenv(f"TALEWRIGHT_{variable}", "any")
    for module in ("store.postgres", "store.bucket"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, package, None)
    assert f"needs {package}, which comes with the `server` extra" in talewright("list").cause
    assert first_findings(monkeypatch)["server"].status == "failed"
