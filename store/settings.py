"""The choice of models: a file in the data folder, which the environment can override."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr, ValidationError

from store.atomic import sync_folder
from store.home import private_folder
from story.errors import ModelError, StoreError
from story.settings import LOCAL_ROLES, ROLES, TRAINED_ROLES, ModelChoice, Settings, base_url

_FILE = "settings.json"
_PARTS = ("model", "url", "key", "context", "paid", "at_once")
_ROLES = (*ROLES, "painter")
_CEILING = "TALEWRIGHT_TOKEN_CEILING"
_LOCAL = {role: f"TALEWRIGHT_{role.upper()}_MODEL" for role in (*LOCAL_ROLES, *TRAINED_ROLES)}
_VARIABLES = (
    "TALEWRIGHT_PROFILE",
    *_LOCAL.values(),
    _CEILING,
    *(f"TALEWRIGHT_{role}_{part}".upper() for role in _ROLES for part in _PARTS),
)


def load_settings(home: Path) -> Settings:
    """What is in force: the saved settings under the environment's."""
    saved, given = saved_settings(home), overrides()
    try:
        return Settings.model_validate(
            {
                "profile": given.get("TALEWRIGHT_PROFILE", saved.profile).lower(),
                **{role: _overridden(role, getattr(saved, role), given) for role in _ROLES},
                **{role: getattr(saved, role) for role in _LOCAL},
                **{role: _local(role, given[variable]) for role, variable in _LOCAL.items() if variable in given},
                "token_ceiling": given.get(_CEILING, saved.token_ceiling),
            }
        )
    except (ValidationError, ModelError) as error:
        raise StoreError(f"Check {', '.join(given)} in the environment. {_cause(error)}") from None


def saved_settings(home: Path) -> Settings:
    """The file alone. Start from this to change it, so that no key moves from the environment to the disk."""
    path = home / _FILE
    try:
        # Given bytes, json follows a byte order mark, as Windows editors write one.
        return Settings.model_validate(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, ModelError) as error:
        raise StoreError(f"{path} is damaged. {_cause(error)} Mend it, or run: talewright models --local") from None


def save_settings(home: Path, settings: Settings) -> None:
    """The file is replaced whole or not at all, and only its user can read it."""
    path = private_folder(home) / _FILE
    text = json.dumps(settings.model_dump(exclude_none=True), indent=2, default=SecretStr.get_secret_value)
    try:
        with TemporaryDirectory(dir=home, prefix="settings-") as scratch:
            staged = Path(scratch) / _FILE
            staged.touch(mode=0o600)
            with staged.open("w", encoding="utf-8") as file:
                print(text, file=file, flush=True)
                os.fsync(file.fileno())
            staged.replace(path)
        sync_folder(home)
    except OSError as error:
        raise StoreError(f"Cannot save {path}: {error.strerror}.") from error


def has_settings(home: Path) -> bool:
    """Whether a choice was saved or is set in the environment."""
    return (home / _FILE).exists() or bool(overrides())


def overrides() -> dict[str, str]:
    """The variables that are set. An empty one counts as unset."""
    return {name: value for name in _VARIABLES if (value := os.environ.get(name, "").strip())}


def _local(role: str, name: str) -> object:
    return None if role in TRAINED_ROLES and name.casefold() == "none" else {"model": name}


def _overridden(role: str, saved: ModelChoice | None, variables: dict[str, str]) -> object:
    prefix = f"TALEWRIGHT_{role.upper()}_"
    given = {part: variables[prefix + part.upper()] for part in _PARTS if prefix + part.upper() in variables}
    if not given:
        return saved
    if "key" in given and "url" not in given:
        # It would go to whichever address is saved next.
        raise ModelError(f"A key needs the address of the endpoint that it is for, in {prefix}URL.")
    kept = saved.model_dump() if saved else {}
    if "url" in given and base_url(given["url"]) != kept.get("url"):
        # Nothing that was saved for one endpoint applies to another, least of all its key.
        kept = {}
    elif "model" in given and given["model"] != kept.get("model"):
        kept = {part: kept.get(part) for part in ("url", "key", "paid", "at_once")}
    if "model" not in kept | given:
        raise ModelError(f"{prefix}MODEL is missing.")
    return kept | given


def _cause(error: Exception) -> str:
    """Names the place and never the value, which may be a key."""
    match error:
        case ValidationError():
            first = error.errors()[0]
            return f"{'.'.join(map(str, first['loc'])) or 'The top level'}: {first['msg']}."
        case json.JSONDecodeError():
            return f"Line {error.lineno} is not JSON."
        case UnicodeError():
            return "It is not UTF-8 text."
    return str(error)
