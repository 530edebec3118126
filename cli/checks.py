"""What `doctor` looks at. A check imports what it needs itself, because a broken install is one of the faults."""

import asyncio
import os
import platform
import shutil
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from rich.filesize import decimal

from backends import profiles
from backends.models import Models
from cli.conversations import open_store, server_variable
from store.home import home_folder, private_folder
from store.settings import load_settings
from store.site import Site
from story.errors import NewerError
from story.settings import ROLES, TRAINED_ROLES, ModelChoice

SPARE_BYTES = 500 * 10**6
"""Room for an album."""

_REINSTALL = "Reinstall: delete .venv and start ./run, or repeat the uv command with --reinstall."
_MOVE_HOME = "Set TALEWRIGHT_HOME to a folder that you can write to."
_DEPLOYMENT = "docs/deployment.md describes the settings of a server."
_CHOOSE = "`talewright models` chooses another model."
_CODECS = {"JPEG": "jpg", "PNG": "zlib", "WebP": "webp", "AVIF": "avif", "TIFF": "libtiff", "ICC": "littlecms2"}


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "failed"]
    detail: str
    advice: str = ""


def examine() -> Iterator[tuple[str, Finding]]:
    """A check is left out when one that it rests on has failed."""
    yield from _check("python", _python, _REINSTALL)
    yield from _check("codecs", _codecs, _REINSTALL)
    if not (yield from _check("data folder", _data_folder, _MOVE_HOME)):
        return
    restore = "If it is damaged, restore the data folder from a backup, or move it aside to start afresh."
    try:
        if not (server_variable() or os.environ.get("TALEWRIGHT_ACCOUNT")):
            yield from _check("database", _database, restore)
        elif (yield from _check("server", _server, _DEPLOYMENT)) and os.environ.get("TALEWRIGHT_ACCOUNT"):
            yield from _check("account", _account, "`talewright accounts` manages the accounts.")
    except NewerError as error:  # Its settings would only read as damaged.
        yield "database", Finding("failed", str(error), "Or set TALEWRIGHT_HOME to another folder.")
        return
    mend = "Correct that, or delete settings.json in the data folder and unset the variables to use the defaults."
    if not (yield from _check("settings", lambda: Finding("ok", _models().describe()), mend)):
        return
    models = _models()
    yield from _check("disk", partial(_disk, models), "Free some space, or move TALEWRIGHT_HOME or HF_HOME.")
    if not all(choice.url for choice in models.choices()):
        yield from _check("hardware", partial(_hardware, models), _REINSTALL)
    for role, choice in zip(ROLES, models.choices(), strict=True):
        yield from _check(role, partial(_endpoint, choice) if choice.url else partial(_local, choice, models), _CHOOSE)
    yield from _check("embedder", partial(_local, models.embedder_choice(), models), _CHOOSE)
    yield from _check("listener", partial(_local, models.listener_choice(), models), _CHOOSE)
    yield from _check("voice", partial(_voice, models), "`talewright models --role voice --local` sets the default.")
    if painter := models.settings.painter:
        look = partial(_endpoint, painter) if painter.url else partial(_local, painter, models, paints=True)
        yield from _check("painter", look, "`talewright models --painter` chooses another, or none.")
    for name in TRAINED_ROLES:
        if trained := getattr(models.settings, name):
            off = f"Train it again, or switch it off: `talewright models --role {name} --model none`."
            yield from _check(name, partial(_trained, name, Path(trained.model).expanduser(), models), off)


def _check(name: str, look: Callable[[], Finding], advice: str) -> Generator[tuple[str, Finding], None, bool]:
    try:
        finding = look()
    except NewerError:
        raise
    except Exception as error:  # noqa: BLE001 - whatever goes wrong is the finding
        finding = Finding("failed", str(error) or type(error).__name__)
    if finding.status == "failed" and not finding.advice:
        finding = Finding("failed", finding.detail, advice)
    yield name, finding
    return finding.status != "failed"


def _models() -> Models:
    return Models(load_settings(home_folder()), home_folder())


def _python() -> Finding:
    found = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        return Finding("failed", found, "Install Talewright with Python 3.11, 3.12 or 3.13.")
    return Finding("ok", found)


def _codecs() -> Finding:
    from PIL import features
    from pillow_heif import libheif_info

    present = {name: features.check(feature) for name, feature in _CODECS.items()}
    present["HEIC"] = bool(libheif_info()["decoders"])
    if missing := [name for name in present if not present[name]]:
        return Finding("failed", f"Cannot read {', '.join(missing)}.")
    return Finding("ok", ", ".join(present))


def _data_folder() -> Finding:
    home = private_folder(home_folder())
    TemporaryFile(dir=home).close()
    if os.name == "posix" and home.stat().st_mode & 0o077:
        return Finding("note", f"{home} is open to other users of this computer.", "Close it with chmod 700.")
    return Finding("ok", str(home))


def _database() -> Finding:
    with open_store() as store:
        store.verify()
        return Finding("ok", f"Sound. Conversations: {len(store.conversations())}.")


def _server() -> Finding:
    with closing(Site.from_environment(home_folder())) as site:
        site.check()
        site.database.verify()
    return Finding("ok", "The database and the photos' storage answer.")


def _account() -> Finding:
    with open_store() as store:
        kept = f"Conversations: {len(store.conversations())}. Room used: {decimal(store.bytes_used())}."
        return Finding("ok", f"{store.owner}. {kept}")


def _disk(models: Models) -> Finding:
    from huggingface_hub.constants import HF_HUB_CACHE

    downloads = sum(download.size or 0 for download in models.downloads() + models.speech_downloads())
    cache = Path(HF_HUB_CACHE).absolute()
    needs = [(home_folder(), SPARE_BYTES)] + ([(cache, downloads + SPARE_BYTES)] if downloads else [])
    for folder, needed in needs:
        if (free := _free(folder)) < needed:
            return Finding("failed", f"{decimal(free)} free for {folder}, which needs {decimal(needed)}.")
    return Finding("ok", f"{decimal(_free(home_folder()))} free")


def _free(folder: Path) -> int:
    return shutil.disk_usage(next(place for place in (folder, *folder.parents) if place.exists())).free


def _hardware(models: Models) -> Finding:
    from backends.local.hardware import accelerator_memory

    memory, profile = accelerator_memory(), models.settings.profile
    found = f"{os.cpu_count()} CPU cores, " + (
        f"a GPU with {decimal(memory)}" if memory else "no GPU that torch can use"
    )
    roomy = memory >= profiles.LARGE_MEMORY
    if profile == "large" and not roomy:
        advice = f"It wants a GPU with {decimal(profiles.LARGE_MEMORY)}. TALEWRIGHT_PROFILE=small fits this computer."
        return Finding("note", f"{found}; the large profile is set.", advice)
    fitting = "large, if it passes its self-test" if roomy else "small"
    return Finding("ok", f"{found}; profile: {fitting if profile == 'auto' else profile}")


def _local(choice: ModelChoice, models: Models, paints: bool = False) -> Finding:
    from backends.hub import DIFFUSERS, TRANSFORMERS, fetch

    if awaited := _awaited(choice, models):
        return awaited
    # It is on disk or names a folder, so this only looks.
    folder = fetch(choice.model, lambda _: None, DIFFUSERS if paints else TRANSFORMERS)
    return Finding("ok", f"{choice.model} is in {folder}")


def _trained(role: str, folder: Path, models: Models) -> Finding:
    from backends.hub import first_missing
    from backends.scoring import read_record

    if lacking := first_missing(folder, "adapter_config.json", "adapter_model.safetensors"):
        return Finding("failed", f"{folder} lacks {lacking}." if folder.is_dir() else f"There is no folder {folder}.")
    if role == "scorer":
        return Finding("ok", f"{folder}, on {read_record(folder).base}")
    vision, writer = models.choices()
    adapted = writer if role == "own_voice" else vision
    if adapted.url:
        return Finding("note", f"{folder} is not used: {adapted.model} is at an endpoint.", _CHOOSE)
    return Finding("ok", f"{folder}, on {adapted.model}")


def _voice(models: Models) -> Finding:
    import soundfile

    from backends.speech.voices import fetch_voice

    if not find_spec("piper") or "MP3" not in soundfile.available_formats():
        return Finding("failed", "Piper or the MP3 encoder is missing.", _REINSTALL)
    choice = models.voice_choice()
    return _awaited(choice, models) or Finding(
        "ok", f"{choice.model} is {fetch_voice(choice.model, lambda _: None).file}"
    )


def _awaited(choice: ModelChoice, models: Models) -> Finding | None:
    for download in models.downloads() + models.speech_downloads():
        if download.model == choice.model:
            size = f" ({decimal(download.size)})" if download.size else ""
            return Finding(
                "note", f"{choice.model} is not on disk.", f"It is downloaded when it is first needed{size}."
            )
    return None


def _endpoint(choice: ModelChoice) -> Finding:
    from backends.choose import list_models

    offered = asyncio.run(list_models(choice.url or "", choice.key))
    if not {choice.model, f"{choice.model}:latest"} & set(offered):
        # Not a failure: a server with one model may answer to any name.
        return Finding("note", f"{choice.url} answers, but does not list {choice.model}.", _CHOOSE)
    return Finding("ok", f"{choice.url} answers and has {choice.model}.")
