"""Any order of turns, through the real graph and in two data folders, against stacks that say what should be there."""

import asyncio
from contextlib import closing
from dataclasses import dataclass, replace
from hashlib import sha256

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.store import Store
from story.errors import ModelError
from story.story import Story
from story.turn import ToolCall
from tests.fake import FakeModel, FakeModels
from tests.store.making import photo_folders
from tests.talk import Talk
from tools.past import Past

WORDS = ["Église", "мост", "zebra"]
word, photo, pick = st.sampled_from(WORDS), st.sampled_from("abc"), st.integers(0, 99)


@dataclass(frozen=True)
class State:
    story: Story
    undo: "State | None" = None
    redo: "State | None" = None


@dataclass(frozen=True)
class Said:
    parent: int
    text: str
    status: str
    state: State


class History(RuleBasedStateMachine):
    """Messages go to the open conversation. The model writes nothing: it keeps each new story that it is shown."""

    def __init__(self, stores, album):
        super().__init__()
        self.stores, self.album, self.fake = stores, album, FakeModel()
        self.loop = asyncio.new_event_loop()
        self.said, self.names, self.archives = {}, {}, []
        self.following = None

    def open(self, store, conversation=None, said=(), name=None):
        self.talk, self.following = Talk(store, FakeModels(self.fake)), None
        self.talk.id = conversation or self.talk.id
        self.said[self.key], self.names[self.key] = said, name

    @property
    def key(self):
        return self.talk.store, self.talk.id

    @property
    def parent(self):
        return len(self.said[self.key]) if self.following is None else self.following

    @property
    def state(self):
        return self.said[self.key][self.parent - 1].state if self.parent else State(Story())

    def send(self, text, *paths, calls=(), status="done", leads_to=None):
        """Gives the story. Without `leads_to`, one that differs goes on the undo stack and empties the redo stack."""
        saying = self.talk.say(text, *paths, calls=calls, after=self.following)
        self.loop.run_until_complete(self.stopped(saying) if status == "stopped" else saying)
        story = self.talk.store.story(self.talk.store.turns(self.talk.id)[-1])
        same = story.substance() == self.state.story.substance()
        state = leads_to or (replace(self.state, story=story) if same else State(story, undo=self.state))
        self.said[self.key] += (Said(self.parent, text, status, state),)
        self.following = None
        return story

    async def stopped(self, saying):
        self.fake.requests.clear()
        self.fake.delay = 60
        running = asyncio.create_task(saying)
        while not (self.fake.requests or running.done()):  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        running.cancel()
        await asyncio.wait([running])
        self.fake.delay = 0

    @initialize(photo=photo)
    def first(self, photo):
        self.open(self.stores[0])
        self.send_photo(photo, "done")

    @precondition(lambda self: len(self.state.story.photos) < 3)
    @rule(photo=photo, status=st.sampled_from(["done", "done", "stopped", "failed"]))
    def send_photo(self, photo, status):
        had = {one.name[0] for one in self.state.story.photos}
        photo = min(set("abc") - had) if photo in had else photo
        self.fake.fail = ModelError("It is away.") if status == "failed" else None
        story = self.send("", self.album / f"{photo}.jpg", status=status)
        self.fake.fail = None
        assert {one.name[0] for one in story.photos} == had | {photo}

    @precondition(lambda self: self.state.story.passages)
    @rule(word=word)
    def retitle(self, word):
        before = self.state.story
        story = self.send(f'Call it "{word}"')
        assert (story.title, story.passages) == (word, before.passages)

    @precondition(lambda self: self.state.story.passages)
    @rule(word=word, which=pick)
    def edit_in_the_panel(self, word, which):
        before = self.state.story
        edited = before.passages[which % len(before.passages)]
        args = {"text": f"{word}.", "photos": [before.number(edited.photos[0])]}
        story = self.send(f"Edited: {word}", calls=(ToolCall(name="revise", args=args),))
        assert [one.text for one in story.passages] == [f"{word}." if p is edited else p.text for p in before.passages]

    @rule(text=st.sampled_from(["thanks", "hello", "/help"]))
    def small_talk(self, text):
        self.send(text, leads_to=self.state)

    @rule(steps=st.sampled_from([1, 1, 2]))
    def undo(self, steps):
        """One redo brings back all that one undo took."""
        back = self.state
        for _ in range(steps):
            back = back.undo or back
        calls = (ToolCall(name="undo", args={"steps": steps}),) if steps > 1 else ()
        self.send("undo", calls=calls, leads_to=back if back is self.state else replace(back, redo=self.state))

    @rule()
    def redo(self):
        self.send("redo", leads_to=self.state.redo or self.state)

    @rule(number=pick)
    def follow_an_earlier_turn(self, number):
        self.following = number % (len(self.said[self.key]) + 1)

    @rule(which=pick)
    def open_another(self, which):
        key = list(self.said)[which % len(self.said)]
        self.open(*key, self.said[key], self.names[key])

    @rule(name=word)
    def rename(self, name):
        self.talk.store.rename(self.talk.id, name)
        self.names[self.key] = name

    @rule(number=pick)
    def branch(self, number):
        said = self.said[self.key][: number % len(self.said[self.key]) + 1]
        self.open(self.talk.store, self.talk.store.branch(self.talk.id, len(said)), said, self.names[self.key])

    @rule()
    def export(self):
        file = self.album.parent / f"{len(self.archives)}.talewright"
        export_conversation(*self.key, file)
        self.archives.append((file, self.said[self.key], self.names[self.key]))

    @precondition(lambda self: self.archives)
    @rule(which=pick, machine=st.integers(0, 1))
    def take_in(self, which, machine):
        file, *expected = self.archives[which % len(self.archives)]
        self.open(self.stores[machine], import_conversation(self.stores[machine], file, read_uploads), *expected)

    @rule(machine=st.none() | st.integers(0, 1), number=pick, back=st.booleans())
    def copy_and_travel(self, machine, number, back):
        """By chance alone, an undo or a redo would seldom come straight after a branch or an import."""
        if machine is None:
            self.branch(number)
        else:
            self.export()
            self.take_in(-1, machine)
        self.undo(1) if back else self.redo()

    @precondition(lambda self: len(self.said) > 1)
    @rule()
    def delete(self):
        self.talk.store.delete(self.talk.id)
        del self.said[self.key]
        self.open_another(0)

    @invariant()
    def each_conversation_holds_what_it_should(self):
        for (store, conversation), said in self.said.items():
            pairs = zip(store.turns(conversation), store.stories(conversation), strict=True)
            held = [(turn.parent or 0, turn.text, turn.status, story) for turn, story in pairs]
            assert held == [(one.parent, one.text, one.status, one.state.story) for one in said], "the turns differ"
            if title := self.names[store, conversation] or said[-1].state.story.title:
                assert store.conversation(conversation).title == title

    @invariant()
    def each_store_finds_its_conversations_and_has_just_their_photos(self):
        for store in self.stores:
            mine = {conversation: said for (owner, conversation), said in self.said.items() if owner is store}
            typed = {c: " ".join([self.names[store, c] or "", *(one.text for one in mine[c])]) for c in mine}
            for word in WORDS:
                assert {one.id for one in store.conversations(word.upper())} == {c for c in mine if word in typed[c]}
            names = {photo.name for said in mine.values() for one in said for photo in one.state.story.photos}
            assert photo_folders(store) == {sha256((self.album / name).read_bytes()).hexdigest() for name in names}

    def teardown(self):
        self.loop.close()
        for store in self.stores:
            for conversation in store.conversations():
                store.delete(conversation.id)


@pytest.fixture
def run(store, album, tmp_path):
    def run(examples):
        how = settings(
            derandomize=True,
            max_examples=examples,
            stateful_step_count=30,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        run_machine(lambda: History([store, elsewhere], album), settings=how)

    with closing(Store(tmp_path / "elsewhere")) as elsewhere:
        yield run


@pytest.mark.parametrize(
    ("backend", "examples"),
    [("local", 6), *(pytest.param(*run, marks=pytest.mark.long) for run in [("local", 30), ("postgres", 6)])],
)
def test_the_history_agrees_with_the_model(run, examples):
    run(examples)


@pytest.mark.long
@pytest.mark.parametrize("fault", ["a turn forgets the redo", "an archive forgets the undo"])
@pytest.mark.parametrize("backend", ["local"])
def test_the_model_notices_a_fault(run, monkeypatch, fault):
    pointers = Past.pointers
    if "redo" in fault:
        monkeypatch.setattr(Past, "pointers", lambda past, story: pointers(past, story) | {"redo_to": None})
    else:
        monkeypatch.setattr("store.archive._portable", lambda turn, home: turn.but(undo_to=None))
    with pytest.raises(AssertionError, match="the turns differ"):
        run(30)
