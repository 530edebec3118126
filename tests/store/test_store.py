import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from hashlib import sha256

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from store.site import Site
from story.base import new_id
from story.errors import BusyError, NotFoundError, StoreError
from story.photo import Photo
from story.story import Passage, Story
from story.turn import Turn
from tests.store.making import on

A_TURN_THAT_HANGS = """
import os, sys
from pathlib import Path
from store.site import Site
from store.store import Store
from story.story import Passage, Story
from story.turn import Turn

home = Path(sys.argv[1])
store = Site.from_environment(home).store("local") if "TALEWRIGHT_DATABASE_URL" in os.environ else Store(home)
with store.turn_lock(store.open_conversation("walk")):
    turn = Turn(id="t", conversation="walk", number=1, parent=None, created=0, text="Tell it", version="")
    store.save(turn, Story(passages=(Passage(text="We set out."),)))
    print("saved", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def folder(home):
    return home


@pytest.fixture
def ana(store_of):
    return store_of("ana")


def new_turn(conversation, number=1, text="Tell it", status="done"):
    return Turn(
        id=new_id(),
        conversation=conversation,
        number=number,
        parent=number - 1 or None,
        created=datetime.now(UTC),
        text=text,
        version="",
        status=status,
    )


def start(store, text="Tell it", title=""):
    return store.save(new_turn(store.open_conversation(), text=text), Story(title=title))


def keep(store, conversation, content):
    original = store.home.parent / "upload"
    original.write_bytes(content)
    photo = Photo(id=sha256(content).hexdigest(), name="a.jpg", width=1, height=1)
    store.keep_photo(conversation, photo, original, b"preview of " + content)
    return photo.id


def files_holding(folder, content):
    # In another process: closing a file here would drop the locks that SQLite holds on it.
    search = (
        "import sys, pathlib; wanted = bytes.fromhex(sys.argv[2]);"
        "[print(p) for p in pathlib.Path(sys.argv[1]).rglob('*') if p.is_file() and wanted in p.read_bytes()]"
    )
    return subprocess.check_output([sys.executable, "-c", search, folder, content.hex()], text=True).splitlines()


@contextmanager
def turn_in_another_process(folder):
    command = [sys.executable, "-c", A_TURN_THAT_HANGS, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "saved\n"
        yield process


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(st.text(), min_size=1, max_size=4))
def test_every_turn_gives_back_the_story_it_was_saved_with(ana, texts):
    conversation = ana.open_conversation()
    stories = [Story(title=text, passages=(Passage(id="p", text=text),)) for text in texts]
    saved = [ana.save(new_turn(conversation, n, story.title), story) for n, story in enumerate(stories, 1)]
    assert ana.turns(conversation) == saved
    assert [ana.story(turn) for turn in saved] == stories


def test_updating_the_running_turn_keeps_earlier_versions_and_drops_its_drafts(ana, folder):
    first = start(ana, title="First")
    second = ana.save(new_turn(first.conversation, 2), Story(title="First"))
    ana.save(second, Story(passages=(Passage(text="a rejected draft"),)))
    ana.save(second, Story(title="Second"))
    assert [ana.story(turn).title for turn in ana.turns(first.conversation)] == ["First", "Second"]
    assert ana.story(second).title == "Second"
    ana.close()
    assert not files_holding(folder, b"a rejected draft")


def test_an_earlier_turn_cannot_be_rewritten(ana):
    first = start(ana, title="First")
    ana.save(new_turn(first.conversation, 2), Story(title="Second"))
    with pytest.raises(StoreError):
        ana.save(first, Story(title="Forged"))
    assert ana.story(first).title == "First"


def test_conversations_are_listed_latest_first_without_the_empty_ones(ana):
    older, newer = start(ana, "100% fun"), start(ana, "A  walk\nin town")
    ana.open_conversation()
    assert [found.title for found in ana.conversations()] == ["A walk in town", "100% fun"]
    ana.save(new_turn(older.conversation, 2), Story())
    assert [found.id for found in ana.conversations()] == [older.conversation, newer.conversation]
    assert [found.id for found in ana.conversations("%")] == [older.conversation]
    assert [found.id for found in ana.conversations("WALK")] == [newer.conversation]


def test_a_name_the_user_gave_outlasts_the_title_of_the_story(ana):
    conversation = start(ana, title="By the model").conversation
    ana.rename(conversation, "Mine")
    ana.save(new_turn(conversation, 2), Story(title="Another"))
    assert ana.conversation(conversation).title == "Mine"


@pytest.mark.parametrize(
    "reach",
    [
        lambda store, turn: store.open_conversation(turn.conversation),
        lambda store, turn: store.conversation(turn.conversation),
        lambda store, turn: store.turns(turn.conversation),
        lambda store, turn: store.story(turn),
        lambda store, turn: list(store.stories(turn.conversation)),
        lambda store, turn: store.restore(turn.conversation, "Ben's", True, [turn], lambda _: Story()),
        lambda store, turn: store.held_photos(turn.conversation),
        lambda store, turn: store.keep_only_photos(turn.conversation, ()),
        lambda store, turn: store.characters.use("Ada", turn.conversation),
        lambda store, turn: store.library.lend("a" * 64, turn.conversation),
        lambda store, turn: store.save(turn, Story(title="Ben's")),
        lambda store, turn: store.rename(turn.conversation, "Ben's"),
        lambda store, turn: store.branch(turn.conversation, 1),
        lambda store, turn: store.delete(turn.conversation),
        lambda store, turn: keep(store, turn.conversation, b"Ben's photo"),
    ],
)
def test_a_conversation_of_somebody_else_is_not_found(ana, store_of, reach):
    turn = start(ana, title="Ana's")
    with pytest.raises(NotFoundError):
        reach(store_of("ben"), turn)
    assert [found.title for found in ana.conversations()] == ["Ana's"]


def test_lists_and_photos_are_per_owner(ana, store_of):
    photo = keep(ana, start(ana).conversation, b"pixels")
    ben = store_of("ben")
    assert ana.owns_photo(photo)
    assert not ben.owns_photo(photo)
    assert ben.conversations() == ben.conversations("tell") == []


def test_a_turn_in_another_process_holds_its_conversation_only(folder, store_of):
    store = store_of("local")
    with turn_in_another_process(folder):
        assert store.turns("walk")[0].status == "running"
        with pytest.raises(BusyError), store.turn_lock("walk", wait=0):
            pass
        with pytest.raises(BusyError):
            store.delete("walk")
        store.delete(start(store).conversation)
    assert [found.id for found in store.conversations()] == ["walk"]


def test_a_killed_turn_reads_as_stopped_and_keeps_what_it_saved(folder, store_of):
    store = store_of("local")
    with turn_in_another_process(folder) as process:
        process.kill()
    with store.turn_lock("walk", wait=30):  # PostgreSQL needs a moment to notice.
        pass
    (turn,) = store.turns("walk")
    assert turn.status == "stopped"
    assert store.story(turn).passages[0].text == "We set out."
    with store.turn_lock("walk", wait=0):
        store.save(new_turn("walk", 2, status="running"), Story())
        assert [turn.status for turn in store.turns("walk")] == ["stopped", "running"]


def test_writers_that_start_together_on_a_new_database_all_get_through(folder, backend, request, monkeypatch):
    if backend == "postgres":
        monkeypatch.setenv("TALEWRIGHT_DATABASE_URL", request.getfixturevalue("postgres_url"))

    def write(_):
        with closing(Site.from_environment(folder)) as site:
            return [start(site.store("ana")).conversation for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        written = {conversation for batch in pool.map(write, range(4)) for conversation in batch}
    with closing(Site.from_environment(folder)) as site:
        assert {found.id for found in site.store("ana").conversations()} == written
    assert len(written) == 20


@on("local")
def test_delete_leaves_no_trace_while_shared_photos_stay(ana, store_of, folder):
    ben = store_of("ben")
    gone, kept = ana.open_conversation(), start(ben).conversation
    private, shared = keep(ana, gone, b"private pixels"), keep(ana, gone, b"shared pixels")
    keep(ben, kept, b"shared pixels")
    ana.results.put({(private, "k"): "private caption", (shared, "k"): "shared caption"})
    story = Story(title="private title", passages=(Passage(text="private passage " * 2000),))
    ana.save(new_turn(gone, text="private message"), story)
    traces = [b"private pixels", b"private caption", b"private title", b"private passage", b"private message"]
    assert all(files_holding(folder, trace) for trace in traces)

    ana.delete(gone)

    assert files_holding(folder, b"private ") == []
    assert ana.conversations() == []
    assert not ana.owns_photo(shared)
    assert ben.files.original(shared).read_bytes() == b"shared pixels"
    assert ben.results.get([(private, "k"), (shared, "k")]) == {}


def test_delete_clears_photos_that_a_killed_process_left_behind(ana, folder):
    conversation = start(ana).conversation
    half_copied = ana.files.folder("a" * 64).with_name("incoming-x") / ("a" * 64)
    half_copied.mkdir(parents=True)
    (half_copied / "original").write_bytes(b"private pixels")
    ana.delete(conversation)
    assert files_holding(folder, b"private pixels") == []


def test_a_result_is_replaced_and_found_by_photo_and_key(ana):
    ana.results.put({("photo", "caption"): "old", ("photo", "check"): "0.9"})
    ana.results.put({("photo", "caption"): "new"})
    assert ana.results.get([("photo", "caption"), ("other", "check")]) == {("photo", "caption"): "new"}
    assert ana.results.get([]) == {}


@pytest.mark.parametrize("photo_id", ["", "..", "../talewright.db", "a" * 63, "a" * 64 + "\n"])
@on("local")
def test_only_a_hash_names_a_photo(ana, photo_id):
    with pytest.raises(NotFoundError):
        ana.files.original(photo_id)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
@on("local")
def test_the_folder_and_the_database_are_private(ana, folder):
    start(ana)
    paths = [folder, ana.files.folder("a" * 64).parent, *folder.glob("talewright.db*")]
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}
