"""Two hundred turns on one story. Run with -s to see the figures."""

import gc
import sqlite3
import tracemalloc
from contextlib import closing
from itertools import cycle, islice

import pytest

pytestmark = pytest.mark.long

ROUND = [
    "/rewrite 1",
    "/ask what is in 2?",
    "/shorter 2",
    "thanks",
    "/undo",
    "/title Walk number {}",
    "/swap 1 and 3",
    "/undo",
    "/redo",
    "/rewrite 3",
]


def stored(home):
    """The database's pages, wherever they are between it and its log, and every other file."""
    with closing(sqlite3.connect(home / "talewright.db")) as database:
        ((pages,),) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    return pages + sum(one.stat().st_size for one in home.rglob("*") if one.is_file() and ".db" not in one.name)


async def test_the_store_grows_linearly_and_memory_is_flat(told, fake, home):
    held, peaks = [], []
    for text in ROUND:  # Tables and modules that load once.
        await told.say(text.format(0))
    sizes, texts = [stored(home)], cycle(ROUND)
    tracemalloc.start()
    try:
        for stretch in range(4):
            tracemalloc.reset_peak()
            for number, text in enumerate(islice(texts, 50), 50 * stretch + 1):
                turn = await told.say(text.format(number), seed=number)
                assert turn.status == "done", turn.reply
                assert turn.calls, turn.reply
                fake.requests.clear()
            gc.collect()
            sizes.append(stored(home))
            held.append(tracemalloc.get_traced_memory()[0])
            peaks.append(tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()
    first, last = (sizes[2] - sizes[0]) / 100, (sizes[4] - sizes[2]) / 100
    print(f"\nBytes a turn: {first:.0f}, then {last:.0f}. Store: {sizes}. Held: {held}. Peaks: {peaks}.")
    assert len({turn.version for turn in told.store.turns(told.id)}) > 80
    assert 0 < last < 1.4 * first  # Growth by the square would give 3. The first turns fill pages that are there.
    assert held[3] - held[0] < 500_000
    assert peaks[3] - peaks[0] < 2_000_000
