"""A server's accounts, and who is signed in. Every method blocks, and those that take a password do so for long."""

import hmac
import re
import secrets
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from sqlalchemy import Connection, delete, insert, select, update

from store.attempts import Attempts, subjects_of
from store.database import Database
from store.schema import accounts, sessions
from story.errors import NotFoundError, TalewrightError
from story.turn import LOCAL_OWNER

SESSION_LIFE = timedelta(days=14)
_SESSIONS = 100
"""Of one account. One more ends the oldest."""
_SHORTEST, _LONGEST = 8, 1024
_LOCKED = "locked"
"""In place of a hash, so that no password matches."""


class WrongPasswordError(TalewrightError):
    """Or there is no such account: nobody is told which."""


class UnfitPasswordError(TalewrightError):
    """A new one is too short or too long."""


@dataclass(frozen=True)
class Welcome:
    name: str
    token: str = field(repr=False)
    browser: str = field(repr=False)
    """Shows later that this browser once gave the password, so that strangers' attempts do not lock it out."""
    has_new_password: bool


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._attempts = Attempts(database)
        self._hasher = PasswordHasher()

    def names(self) -> dict[str, datetime]:
        """With when each was added."""
        with self._database.reading() as connection:
            rows = connection.execute(select(accounts.c.name, accounts.c.created)).all()
        return {name: datetime.fromisoformat(created) for name, created in sorted(map(tuple, rows))}

    def existing(self, given: str) -> str:
        if self._hash_of(name := _folded(given)) is None:
            raise NotFoundError(f"There is no account {given!r}. `talewright accounts list` shows the names.")
        return name

    def free(self, given: str) -> str:
        """The name as it would be kept."""
        if not _is_name(name := _folded(given)):
            raise TalewrightError(
                f"{given!r} cannot be an account's name. Give up to 64 letters, digits and . _ - + @, "
                f'starting with a letter or digit, and not "{LOCAL_OWNER}".'
            )
        if self._hash_of(name) is not None:
            raise TalewrightError(f"There already is an account {name!r}.")
        return name

    def add(self, given: str, password: str) -> str:
        name, hashed = self.free(given), self._hashed(password)
        with self._database.writing() as connection:
            connection.execute(insert(accounts).values(name=name, password_hash=hashed, created=_now()))
        return name

    def set_password(self, given: str, password: str) -> None:
        """Signs the account out everywhere."""
        self._set_hash(self.existing(given), self._hashed(password))

    def lock(self, given: str) -> None:
        """Signs the account out everywhere, and lets nobody in until it has a new password."""
        self._set_hash(self.existing(given), _LOCKED)

    def remove(self, given: str) -> None:
        """The account and its sessions. What it has kept is for `Site.erase`."""
        name = self.existing(given)
        with self._database.writing() as connection:
            connection.execute(delete(accounts).filter_by(name=name))

    def sign_in(self, given: str, password: str, address: str, browser: str = "", new: str = "") -> Welcome:
        """Raises `WrongPasswordError`, or `LimitError` without having tried the password.

        A `new` password replaces it, and signs the account out everywhere else.
        """
        name = _folded(given)
        hashed = self._hash_of(name) or _LOCKED
        nonce = browser.partition(".")[0]
        is_known = hmac.compare_digest(_mark(hashed, nonce).encode(), _bytes(browser)) and hashed != _LOCKED
        attempt = self._attempts.begin(subjects_of(name, address, nonce if is_known else None))
        if self._matches(hashed, password):
            self._attempts.forgive(attempt)
            # A password manager may put the old one into every field.
            kept = hashed if new in ("", password) else self._hashed(new)
            if token := self._open_session(name, hashed, kept):
                return Welcome(name, token, _mark(kept, secrets.token_urlsafe(16)), kept != hashed)
        raise WrongPasswordError("The name or the password is wrong.")

    def signed_in(self, tokens: Collection[str]) -> dict[str, str]:
        """The account of each token that still holds."""
        by_hash = {_digest(token): token for token in tokens}
        query = select(sessions.c.token_hash, sessions.c.account).where(sessions.c.expires > _now())
        with self._database.reading() as connection:
            rows = connection.execute(query.where(sessions.c.token_hash.in_(by_hash))).all()
        return {by_hash[token_hash]: account for token_hash, account in rows}

    def sign_out(self, token: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(sessions).filter_by(token_hash=_digest(token)))

    def _hash_of(self, name: str) -> str | None:
        if not _is_name(name):
            return None
        with self._database.reading() as connection:
            found: str | None = connection.scalar(select(accounts.c.password_hash).filter_by(name=name))
        return found

    def _hashed(self, password: str) -> str:
        if not _SHORTEST <= len(password) <= _LONGEST:
            raise UnfitPasswordError(f"A password needs from {_SHORTEST} to {_LONGEST:,} characters.")
        return self._hasher.hash(_typed(password))

    def _matches(self, hashed: str, password: str) -> bool:
        try:
            return self._hasher.verify(hashed, _typed(password))
        except VerificationError:
            return False
        except InvalidHashError:
            self._hasher.hash(_typed(password))  # As much work as for an account that exists.
            return False

    def _set_hash(self, name: str, hashed: str) -> None:
        with self._database.writing() as connection:
            _replace_hash(connection, name, hashed)

    def _open_session(self, name: str, hashed: str, kept: str) -> str | None:
        """None if the password was changed while it was being checked."""
        token = secrets.token_urlsafe(32)
        with self._database.writing() as connection:
            unchanged = select(accounts.c.name).filter_by(name=name, password_hash=hashed).with_for_update()
            if not connection.scalar(unchanged):
                return None
            if kept != hashed:
                _replace_hash(connection, name, kept)
            _drop_old_sessions(connection, name)
            row = {"token_hash": _digest(token), "account": name, "expires": _now(SESSION_LIFE)}
            connection.execute(insert(sessions).values(row))
        return token


def _replace_hash(connection: Connection, name: str, hashed: str) -> None:
    connection.execute(update(accounts).filter_by(name=name).values(password_hash=hashed))
    connection.execute(delete(sessions).filter_by(account=name))


def _drop_old_sessions(connection: Connection, name: str) -> None:
    live = select(sessions.c.token_hash).filter_by(account=name).where(sessions.c.expires > _now())
    kept = live.order_by(sessions.c.expires.desc()).limit(_SESSIONS - 1)
    connection.execute(delete(sessions).filter_by(account=name).where(sessions.c.token_hash.not_in(kept)))


def _folded(name: str) -> str:
    """A phone writes the first letter as a capital, and adds a space."""
    return unicodedata.normalize("NFKC", name).strip().lower()


def _is_name(name: str) -> bool:
    return re.fullmatch(r"[^\W_][\w.@+-]{0,63}", name) is not None and name != LOCAL_OWNER


def _typed(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return _bytes(unicodedata.normalize("NFKC", password))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _digest(token: str) -> str:
    return sha256(_bytes(token)).hexdigest()


def _mark(hashed: str, nonce: str) -> str:
    """Keyed with the password's salted hash, which every replica has and which a new password replaces."""
    return f"{nonce}.{hmac.new(hashed.encode(), _bytes(nonce), sha256).hexdigest()}"


def _now(later: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + later).isoformat(timespec="microseconds")
