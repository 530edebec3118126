"""Talewright, from a message with photos to its story, as in a chat that has been open for a while."""

from contextlib import aclosing, closing
from pathlib import Path
from time import perf_counter

from agent.runner import run_turn
from agent.warming import warm_up
from backends.models import Models
from evals.speed.records import Job, Result
from store.store import Store
from story.base import new_id
from story.events import Finished
from story.photo import Upload
from story.turn import Message


async def tell(job: Job, models: Models, home: Path) -> Result:
    await models.load()
    await warm_up(models)
    message = Message(job.brief, tuple(Upload(path, path.name) for path in job.photos), seed=job.seed)
    with closing(Store(home)) as store:
        start = perf_counter()
        async with aclosing(run_turn(store, models, new_id(), message)) as events:
            (finished,) = [event async for event in events if isinstance(event, Finished)]
        usage = finished.turn.usage.but(seconds=round(perf_counter() - start, 2))
    passages = tuple(passage.text for passage in finished.story.passages if passage.text.strip())
    failure = "" if finished.turn.status == "done" and passages else finished.turn.reply or "No story was told."
    return Result(usage=usage, passages=passages, failure=failure)
