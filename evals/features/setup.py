"""What every measurement is given, and where it puts its row."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from evals.features import staging
from store.home import home_folder
from store.settings import save_settings, saved_settings
from store.store import Store

HEADING = "| Feature | Where | Seconds | Note |\n|---|---|---|---|"


def row(feature: str, where: str, seconds: float, note: str = "") -> None:
    note = " ".join(note.replace("|", "/").split())
    print(f"| {feature} | {where} | {seconds:.2f} | {note} |", flush=True)


@dataclass
class Setup:
    album: Path
    folder: Path
    """Temporary. The user's data folder is only read, for the choice of models."""

    @cached_property
    def photos(self) -> list[Path]:
        return staging.photos_in(self.album)

    @cached_property
    def uploads(self) -> dict[str, list[Path]]:
        large = staging.enlarged(self.photos, self.folder / "large")
        return {f"Upload {len(large)} photos, as they are": self.photos, "Upload them at 12 megapixels": large}

    @cached_property
    def with_history(self) -> dict[str, str]:
        """The environment of a process that finds the staged conversations, and no model."""
        staging.stage_history(home := self.folder / "history", self.album)
        return self._without_models(home)

    def empty(self) -> dict[str, str]:
        """Of one that finds neither."""
        return self._without_models(self._new_home())

    def with_models(self) -> dict[str, str]:
        """Of one that has the user's models, and nothing that they have worked out before."""
        save_settings(home := self._new_home(), saved_settings(home_folder()))
        return os.environ | {"TALEWRIGHT_HOME": str(home)}

    def _new_home(self) -> Path:
        Store(home := Path(mkdtemp(dir=self.folder))).close()
        return home

    def _without_models(self, home: Path) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("TALEWRIGHT_")}
        return inherited | {"TALEWRIGHT_HOME": str(home), "HF_HUB_CACHE": str(self.folder), "HF_HUB_OFFLINE": "1"}
