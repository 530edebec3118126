"""The first tables."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, String, Text

revision = "1"
down_revision = None


def _conversation() -> Column[str]:
    return Column("conversation", String, ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "conversations",
        Column("id", String, primary_key=True),
        Column("owner", String, nullable=False),
        Column("title", Text, nullable=False),
        Column("title_by_user", Integer, nullable=False),
        Column("created", String, nullable=False),
        Column("updated", String, nullable=False),
        Column("turns", Integer, nullable=False),
    )
    op.create_index("conversations_by_owner", "conversations", ["owner", "updated"])
    op.create_table(
        "turns",
        _conversation(),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("version", String, nullable=False),
        Column("body", Text, nullable=False),
    )
    op.create_table(
        "versions", _conversation(), Column("id", String, primary_key=True), Column("body", Text, nullable=False)
    )
    op.create_table(
        "search_texts",
        _conversation(),
        Column("part", String, primary_key=True),
        Column("folded", Text, nullable=False),
    )
    op.create_table("photo_uses", _conversation(), Column("photo", String, primary_key=True))
    op.create_index("photo_uses_by_photo", "photo_uses", ["photo"])
    op.create_table(
        "results",
        Column("photo", String, primary_key=True),
        Column("key", String, primary_key=True),
        Column("value", Text, nullable=False),
    )
