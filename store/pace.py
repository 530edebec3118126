"""How long a passage has taken on this machine, for each choice of models."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic import PositiveFloat, TypeAdapter, ValidationError

from store.atomic import replacing
from store.home import private

_PASSAGES_REMEMBERED = 20


class Pace:
    """It only feeds an estimate, so a file that is missing, damaged or unwritable stops nothing."""

    def __init__(self, home: Path) -> None:
        self._path = home / "pace.json"
        self._format = TypeAdapter(dict[str, tuple[PositiveFloat, PositiveFloat]], config={"allow_inf_nan": False})

    def seconds_a_passage(self, models: str) -> float | None:
        known = self._read().get(_key(models))
        return known[0] if known else None

    def note(self, models: str, passages: int, seconds: float) -> None:
        paces = self._read()
        pace, weight = paces.get(_key(models), (0, 0))
        total = weight + passages
        paces[_key(models)] = (pace * weight + seconds) / total, min(total, _PASSAGES_REMEMBERED)
        with suppress(OSError), replacing(self._path) as file:
            file.write(self._format.dump_json(paces, warnings=False))
        private(self._path)

    def _read(self) -> dict[str, tuple[float, float]]:
        try:
            return self._format.validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return {}


def _key(models: str) -> str:
    return sha256(models.encode()).hexdigest()[:16]
