"""Accounts, the sizes that count towards their limit, and an owner for each result."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, String, Text

revision = "5"
down_revision = "4"


def _keys(*names: str) -> list[Column[str]]:
    return [Column(name, String, primary_key=True) for name in names]


def _given(*names: str) -> list[Column[str]]:
    return [Column(name, String, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table("accounts", *_keys("name"), *_given("password_hash", "created"))
    op.create_table(
        "sessions",
        *_keys("token_hash"),
        Column("account", String, ForeignKey("accounts.name", ondelete="CASCADE"), nullable=False),
        *_given("expires"),
    )
    op.create_table("attempts", Column("id", Integer, primary_key=True), *_given("subject", "at"))
    op.create_index("attempts_by_subject", "attempts", ["subject"])
    op.create_table(
        "sizes", *_keys("owner", "kind", "name"), Column("size", BigInteger, nullable=False), *_given("added")
    )
    op.create_table("owned_results", *_keys("owner", "photo", "key"), Column("value", Text, nullable=False))
    op.execute("INSERT INTO owned_results SELECT 'local', photo, key, value FROM results")
    op.drop_table("results")
    op.rename_table("owned_results", "results")
