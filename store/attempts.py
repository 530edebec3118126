"""Limits on wrong passwords. They are counted in the database, and so hold across replicas."""

import ipaddress
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sqlalchemy import delete, func, insert, select

from store.database import Database
from store.schema import attempts
from story.errors import LimitError

WINDOW = timedelta(minutes=5)

_ALLOWED = {"browser": 5, "name at address": 5, "name": 30, "address": 1000}
"""Failures in a window. One stranger uses up only their own share of a name's."""
_CROWD, _ALLOWED_IN_A_CROWD = 50, 2
"""An address with many failures is a classroom, or tries every name. A right password at once still gets in."""


def subjects_of(name: str, address: str, browser: str | None) -> dict[str, str]:
    """What an attempt counts against, by kind. Hashed, because people type their password for their name."""
    network = _network(address)
    about = {"name at address": f"{network} {name}", "name": name, "address": network}
    return {
        kind: sha256(f"{kind}: {what}".encode(errors="replace")).hexdigest()
        for kind, what in (about if browser is None else {"browser": browser}).items()
    }


def _network(address: str) -> str:
    """With IPv6, one household has a whole /64 to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


@dataclass(frozen=True)
class Attempts:
    _database: Database

    def begin(self, subjects: Mapping[str, str]) -> Sequence[int]:
        """Counts as a failure until it is forgiven. One that is refused does not count, and so prolongs no wait."""
        self._refuse_beyond(subjects, unrecorded=1)
        with self._database.writing() as connection:
            connection.execute(delete(attempts).where(attempts.c.at <= _ago(WINDOW)))
            rows = [{"subject": subject, "at": _ago(timedelta())} for subject in subjects.values()]
            ids = connection.scalars(insert(attempts).returning(attempts.c.id), rows).all()
        try:
            # Again, now that the others can see this one: of parallel attempts, the later sees the earlier.
            self._refuse_beyond(subjects, unrecorded=0)
        except LimitError:
            self.forgive(ids)
            raise
        return ids

    def forgive(self, ids: Sequence[int]) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(attempts).where(attempts.c.id.in_(ids)))

    def _refuse_beyond(self, subjects: Mapping[str, str], unrecorded: int) -> None:
        query = select(attempts.c.subject, func.count()).group_by(attempts.c.subject)
        query = query.where(attempts.c.subject.in_(subjects.values()), attempts.c.at > _ago(WINDOW))
        with self._database.reading() as connection:
            found = dict(connection.execute(query).all())
        counts = {kind: found.get(subject, 0) + unrecorded for kind, subject in subjects.items()}
        allowed = _ALLOWED | {"name at address": _ALLOWED_IN_A_CROWD} if counts.get("address", 0) > _CROWD else _ALLOWED
        if any(count > allowed[kind] for kind, count in counts.items()):
            raise LimitError(f"Too many wrong passwords. Try again in {WINDOW.seconds // 60} minutes.")


def _ago(time: timedelta) -> str:
    return (datetime.now(UTC) - time).isoformat(timespec="microseconds")
