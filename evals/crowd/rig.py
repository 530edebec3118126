"""The replicas, their mock endpoint and their accounts, and what they use of the machine."""

import asyncio
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex

import psutil
from sqlalchemy import text

from evals.command import TALEWRIGHT
from evals.delays.server import MODEL
from store.accounts import Accounts
from store.site import STORAGE_VARIABLES, Site
from story.errors import TalewrightError
from story.settings import ROLES

_SERVE = (*TALEWRIGHT, "serve", "--port", "0")
_ENDPOINT = (sys.executable, "-m", "evals.crowd.endpoint")
_QUIET_SECONDS = 0.5
_QUIET_SHARE = 0.05


@dataclass
class Rig:
    site: Site
    run: str
    """In the names of this run's accounts and database connections."""
    endpoint: str = ""
    origins: list[str] = field(default_factory=list)
    replicas: list[psutil.Process] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    password: str = field(default_factory=token_hex, repr=False)

    def add_account(self, person: str) -> str:
        self.accounts.append(name := Accounts(self.site.database).add(f"{self.run}-{person}", self.password))
        return name

    def remove_accounts(self) -> None:
        for name in self.accounts:
            self.site.erase(name)
            Accounts(self.site.database).remove(name)

    def cpu_seconds(self) -> float:
        return float(sum(sum(replica.cpu_times()[:2]) for replica in self.replicas))

    def megabytes(self) -> float:
        """Of all replicas."""
        return float(sum(replica.memory_info().rss for replica in self.replicas)) / 10**6

    async def quiet(self) -> None:
        """Waits until the replicas have loaded what they load as they start."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > _QUIET_SHARE * _QUIET_SECONDS * len(self.replicas):
            before = now
            await asyncio.sleep(_QUIET_SECONDS)

    @property
    def on_postgres(self) -> bool:
        return bool(os.environ.get("TALEWRIGHT_DATABASE_URL"))

    def database_bytes(self) -> int:
        if self.on_postgres:
            return self._number("SELECT pg_database_size(current_database())")
        return self._number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")

    def connections(self) -> int:
        query = f"SELECT count(*) FROM pg_stat_activity WHERE application_name = '{self.run}'"
        return self._number(query) if self.on_postgres else 0

    def _number(self, query: str) -> int:
        with self.site.database.reading() as connection:
            return int(connection.execute(text(query)).scalar_one())


@contextmanager
def rigged(folder: Path, replicas: int, delay: float, at_once: int) -> Iterator[Rig]:
    """The storage is the environment's, and is left as it was found."""
    home = folder / "home"
    with closing(Site.from_environment(home)) as site, ExitStack() as stack:
        rig = Rig(site, f"crowd-{token_hex(4)}")
        stack.callback(rig.remove_accounts)
        variables = {
            n: value for n, value in os.environ.items() if n in STORAGE_VARIABLES or not n.startswith("TALEWRIGHT_")
        }
        variables |= {"TALEWRIGHT_HOME": str(home), "HF_HUB_OFFLINE": "1", "PGAPPNAME": rig.run}
        _, rig.endpoint = stack.enter_context(_started((*_ENDPOINT, str(delay)), variables, folder))
        for part, value in (("model", MODEL), ("url", rig.endpoint), ("at_once", at_once)):
            variables |= {f"TALEWRIGHT_{role}_{part}".upper(): str(value) for role in ROLES}
        for _ in range(replicas):
            pid, origin = stack.enter_context(_started(_SERVE, variables, folder))
            rig.replicas.append(psutil.Process(pid))
            rig.origins.append(origin)
        yield rig


@contextmanager
def _started(command: tuple[str, ...], variables: dict[str, str], folder: Path) -> Iterator[tuple[int, str]]:
    """The process's id, and the address in its first line."""
    log = folder / "log"
    with (
        log.open("ab") as errors,
        subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8") as process,
    ):
        try:
            assert process.stdout
            if not (address := re.search(r"http://\S+", process.stdout.readline())):
                raise TalewrightError(f"A server did not start:\n{log.read_text('utf-8')[-2000:]}")
            yield process.pid, address[0]
        finally:
            process.kill()
