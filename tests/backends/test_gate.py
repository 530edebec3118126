"""Owners take turns at the models."""

import asyncio
import random
import threading
from collections import Counter
from contextlib import closing

import pytest

from backends.endpoint.gate import FEW, Gate
from backends.fair_queue import FairQueue, asker
from store.store import Store


class Call:
    def __init__(self, gate, owner, limit, served):
        self.owner, self.inside, self.end = owner, False, asyncio.Event()
        self.task = asyncio.create_task(self._run(gate, limit, served))

    async def _run(self, gate, limit, served):
        asker.set(self.owner)
        async with gate.place(limit):
            self.inside = True
            served.append(self)
            await self.end.wait()


async def settle():
    for _ in range(6):
        await asyncio.sleep(0)


async def finish(calls):
    for call in calls:
        call.end.set()
    await asyncio.wait_for(asyncio.gather(*(call.task for call in calls), return_exceptions=True), 20)


async def test_one_question_does_not_wait_for_another_owners_album():
    gate, served = Gate(), []
    calls = [Call(gate, owner, 4, served) for owner in ["album"] * 200 + ["question"]]
    await settle()
    await finish(calls)
    assert [call.owner for call in served].index("question") == 5


@pytest.mark.parametrize("seed", range(40))
async def test_any_order_of_asking_ending_and_cancelling_is_fair_and_loses_no_place(seed):
    chance, gate, served, calls = random.Random(seed), Gate(), [], []
    limit, before = chance.randint(1, 5), (FairQueue.all_waiting, FairQueue.all_running)
    passed_by = {}
    for _ in range(80):
        known = len(served)
        # Several things in one step of the loop, so that a call is cancelled just as it gets its place.
        for _ in range(chance.randint(1, 4)):
            alive = [call for call in calls if not call.task.done()]
            if (roll := chance.random()) < 0.55 or not alive:
                calls.append(Call(gate, chance.choice("aaaabbcd"), limit, served))
            elif roll < 0.8:
                chance.choice([call for call in alive if call.inside] or alive).end.set()
            else:
                await asyncio.sleep(0)
                chance.choice(alive[: limit + 3]).task.cancel()
        await settle()
        await settle()
        alive = [call for call in calls if not call.task.done()]
        waiting = [call for call in alive if not call.inside]
        assert len(alive) - len(waiting) == min(limit, len(alive))
        assert (FairQueue.all_waiting - before[0], FairQueue.all_running - before[1]) == (
            len(waiting),
            min(limit, len(alive)),
        )
        oldest = {call.owner: call for call in reversed(waiting)}.values()
        assert not any(late.inside for c in oldest for late in calls[calls.index(c) :] if late.owner == c.owner)
        news = Counter(call.owner for call in served[known:])
        passed_by = {call: passed_by[call] + news if call in passed_by else Counter() for call in oldest}
        assert all(count == 1 for counts in passed_by.values() for count in counts.values())
    await finish(calls)
    assert (FairQueue.all_waiting, FairQueue.all_running) == before


async def test_the_work_for_a_call_does_not_grow_with_the_queue():
    queue, looks = FairQueue(), []

    async def call(number):
        asker.set(str(number % 7))
        async with queue.place(lambda: looks.append(1) or 3):
            await asyncio.sleep(0)

    await asyncio.gather(*map(call, range(2000)))
    assert len(looks) <= 3 * 2000


async def test_narrowing_holds_for_calls_that_wait_already():
    gate, served = Gate(), []
    calls = [Call(gate, "a", 10, served) for _ in range(30)]
    await settle()
    gate.narrow()
    await finish(calls[:10])
    await settle()
    assert len(served) == 10 + FEW
    await finish(calls)


async def test_owners_take_turns_on_the_thread_of_the_local_models():
    from backends.local.worker import on_worker

    done, go = [], threading.Event()

    async def job(owner):
        asker.set(owner)
        await on_worker("model", lambda: go.wait(20) and done.append(owner))

    jobs = asyncio.gather(*map(job, ["album"] * 8 + ["question"]))
    await settle()
    go.set()
    await jobs
    assert done.index("question") == 3


async def test_a_turn_asks_in_the_name_of_its_owner(home, fake, models, album, monkeypatch):
    from tests.talk import Talk

    askers, write = set(), fake.write
    monkeypatch.setattr(fake, "write", lambda *given, **named: askers.add(asker.get()) or write(*given, **named))
    with closing(Store(home, "ana")) as store:
        await Talk(store, models).say("Our day", album)
    assert (askers, asker.get()) == ({"ana"}, "")
