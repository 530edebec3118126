"""The rows of the table. Each runs in a new process with an empty data folder, so that nothing is cached."""

import asyncio
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from backends.models import Models
from evals.speed.machine import peak_bytes
from evals.speed.records import Job, Result
from story.errors import TalewrightError
from story.settings import ModelChoice, Settings

PEERS = ("peer", "concurrent")
EVERY_PHOTO = "every-photo"
ROWS = (*PEERS, "transformers", "same-weights", "default", EVERY_PHOTO)


def run_apart(row: str, job: Job) -> Result:
    with TemporaryDirectory(prefix="talewright-") as home, ProcessPoolExecutor(1, get_context("spawn")) as process:
        running = process.submit(_run, row, job, Path(home))
        if error := running.exception():
            cause = str(error) if isinstance(error, TalewrightError) else f"{type(error).__name__}: {error}"
            return Result(failure=cause)
        return running.result()


def _run(row: str, job: Job, home: Path) -> Result:
    os.environ["TALEWRIGHT_HOME"] = str(home)
    result = asyncio.run(_tell(row, job, home))
    pid = job.peer_pid if row in PEERS else os.getpid()
    return result.but(peak_bytes=peak_bytes(pid) if pid else None)


async def _tell(row: str, job: Job, home: Path) -> Result:
    """Imports only what the row needs, since its memory is measured."""
    if row in PEERS:
        from evals.speed import peer

        return await peer.tell(job, together=row == "concurrent")
    if row == "transformers":
        from evals.speed import stock

        return await stock.tell(job)
    from evals.speed import product

    shared = ModelChoice(model=job.model) if row == "same-weights" else None
    if row == EVERY_PHOTO:
        job = job.but(brief=f"{job.brief.rstrip('. ')}. A passage for every photo.".lstrip(". "))
    return await product.tell(job, Models(Settings(profile="small", vision=shared, writer=shared), home), home)
