"""The tables. A change here needs a migration and a new `REVISION`."""

from sqlalchemy import (
    BigInteger,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

REVISION = "5"

metadata = MetaData()


def _conversation() -> Column[str]:
    return Column("conversation", String, ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True)


conversations = Table(
    "conversations",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False),
    Column("title", Text, nullable=False),
    Column("title_by_user", Integer, nullable=False),
    # ISO 8601 in UTC, which sorts as text.
    Column("created", String, nullable=False),
    Column("updated", String, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("rating", Float),
    Index("conversations_by_owner", "owner", "updated"),
)

turns = Table(
    "turns",
    metadata,
    _conversation(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("version", String, nullable=False),
    Column("body", Text, nullable=False),
)

versions = Table(
    "versions",
    metadata,
    _conversation(),
    Column("id", String, primary_key=True),
    Column("body", Text, nullable=False),
)

search_texts = Table(
    "search_texts",
    metadata,
    _conversation(),
    Column("part", String, primary_key=True),
    Column("folded", Text, nullable=False),
)

photo_uses = Table(
    "photo_uses",
    metadata,
    _conversation(),
    Column("photo", String, primary_key=True),
    Index("photo_uses_by_photo", "photo"),
)

results = Table(
    "results",
    metadata,
    Column("owner", String, primary_key=True),
    Column("photo", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("value", Text, nullable=False),
)

characters = Table(
    "characters",
    metadata,
    Column("owner", String, primary_key=True),
    Column("folded_name", String, primary_key=True),
    Column("photo", String),
    Column("body", Text, nullable=False),
)

library_pictures = Table(
    "library_pictures",
    metadata,
    Column("owner", String, primary_key=True),
    Column("photo", String, primary_key=True),
    Column("caption", Text),
    Column("body", Text, nullable=False),
)

library_vectors = Table(
    "library_vectors",
    metadata,
    Column("owner", String, primary_key=True),
    Column("photo", String, primary_key=True),
    Column("embedder", String, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
    ForeignKeyConstraint(["owner", "photo"], ["library_pictures.owner", "library_pictures.photo"], ondelete="CASCADE"),
)

shelf_books = Table(
    "shelf_books",
    metadata,
    Column("owner", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("genre", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("counts", Text, nullable=False),
    Column("runs", LargeBinary, nullable=False),
)

shelf_sentences = Table(
    "shelf_sentences",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", String, nullable=False),
    Column("book", String, nullable=False),
    Column("text", Text, nullable=False),
    ForeignKeyConstraint(["owner", "book"], ["shelf_books.owner", "shelf_books.id"], ondelete="CASCADE"),
    Index("shelf_sentences_by_book", "owner", "book"),
    # No id comes twice, so a vector that was being made for a removed sentence cannot go to a new one.
    sqlite_autoincrement=True,
)

shelf_vectors = Table(
    "shelf_vectors",
    metadata,
    Column("sentence", Integer, ForeignKey("shelf_sentences.id", ondelete="CASCADE"), primary_key=True),
    Column("embedder", String, primary_key=True),
    Column("signs", LargeBinary, nullable=False),
    Column("vector", LargeBinary, nullable=False),
)

index_versions = Table(
    "index_versions",
    metadata,
    Column("owner", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("version", Integer, nullable=False),
)

sizes = Table(
    "sizes",
    metadata,
    Column("owner", String, primary_key=True),
    Column("kind", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("added", String, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", String, primary_key=True),
    Column("password_hash", String, nullable=False),
    Column("created", String, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", String, primary_key=True),
    Column("account", String, ForeignKey("accounts.name", ondelete="CASCADE"), nullable=False),
    Column("expires", String, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("subject", String, nullable=False),
    Column("at", String, nullable=False),
    Index("attempts_by_subject", "subject"),
)
