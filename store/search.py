"""Finding conversations by their words. SQLite ignores case in ASCII only, so texts are kept folded."""

import re
import unicodedata

from sqlalchemy import Connection, insert, select, update

from store.schema import conversations, search_texts

_ACCENTS = re.compile(r"[\u0300-\u036f]")
# Turkish writes I as the capital of a dotless i. LIKE stops reading at a NUL.
_ALIKE = str.maketrans({"ı": "i", "’": "'", "\0": " "})


def index(connection: Connection, conversation_id: str, part: str, text: str) -> None:
    """Makes `text` what the search knows of that part of the conversation."""
    key, folded = {"conversation": conversation_id, "part": part}, _folded(text)
    if not connection.execute(update(search_texts).filter_by(**key).values(folded=folded)).rowcount:
        connection.execute(insert(search_texts).values(**key, folded=folded))


def narrowed(connection: Connection, owner: str, conversation_ids: set[str], search: str) -> set[str]:
    """Those that hold every word of the search, each in any part. The piece of a word counts."""
    own = select(search_texts.c.conversation).join(conversations).where(conversations.c.owner == owner)
    for word in set(_folded(search).split()):
        if conversation_ids:
            holding = own.where(search_texts.c.folded.contains(word, autoescape=True))
            conversation_ids = conversation_ids.intersection(connection.scalars(holding))
    return conversation_ids


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", text)).translate(_ALIKE)
