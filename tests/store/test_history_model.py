"""Two data folders under any order of operations, against lists that say what each conversation should hold."""

from contextlib import closing
from copy import deepcopy
from hashlib import sha256

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

from photos.intake import read_uploads
from store.archive import export_conversation, import_conversation
from store.store import Store
from story.base import new_id
from tests.store.making import add_turn, photo_folders

WORDS = ["Église", "мост", "boat"]
text, photo, pick = st.sampled_from(WORDS), st.sets(st.sampled_from("abc"), max_size=2), st.integers(0, 99)
some = precondition(lambda self: self.expected)


class History(RuleBasedStateMachine):
    def __init__(self, stores, album):
        super().__init__()
        self.stores, self.album = stores, album
        self.expected = {}
        """By store and id: the name that the user gave, and each turn's parent, text and photos in the story."""
        self.archives = []

    def one(self, which):
        return list(self.expected)[which % len(self.expected)]

    @initialize(text=text, photos=photo)
    def first(self, text, photos):
        self.start(0, text, photos)

    @rule(machine=st.integers(0, 1), text=text, photos=photo)
    def start(self, machine, text, photos):
        self.expected[self.stores[machine], new_id()] = {"name": None, "turns": []}
        self.say(-1, None, text, photos)

    @some
    @rule(which=pick, after=st.none() | pick, text=text, photos=photo)
    def say(self, which, after, text, photos):
        store, conversation = key = self.one(which)
        turns = self.expected[key]["turns"]
        parent = len(turns) if after is None else after % (len(turns) + 1)
        add_turn(store, conversation, text, *(self.album / f"{name}.jpg" for name in sorted(photos)), after=parent)
        turns.append((parent, text, photos | (turns[parent - 1][2] if parent else set())))

    @some
    @rule(which=pick, name=text)
    def rename(self, which, name):
        store, conversation = key = self.one(which)
        store.rename(conversation, name)
        self.expected[key]["name"] = name

    @some
    @rule(which=pick, number=pick)
    def branch(self, which, number):
        store, conversation = key = self.one(which)
        turns = self.expected[key]["turns"][: number % len(self.expected[key]["turns"]) + 1]
        self.expected[store, store.branch(conversation, len(turns))] = self.expected[key] | {"turns": turns}

    @some
    @rule(which=pick)
    def export(self, which):
        file = self.album.parent / f"{len(self.archives)}.talewright"
        export_conversation(*self.one(which), file)
        self.archives.append((file, deepcopy(self.expected[self.one(which)])))

    @precondition(lambda self: self.archives)
    @rule(which=pick, machine=st.integers(0, 1))
    def take_in(self, which, machine):
        file, expected = self.archives[which % len(self.archives)]
        store = self.stores[machine]
        self.expected[store, import_conversation(store, file, read_uploads)] = deepcopy(expected)

    @some
    @rule(which=pick)
    def delete(self, which):
        store, conversation = key = self.one(which)
        store.delete(conversation)
        del self.expected[key]

    @invariant()
    def each_conversation_holds_what_it_should(self):
        for (store, conversation), expected in self.expected.items():
            turns = store.turns(conversation)
            stories = [store.story(turn) for turn in turns]
            held = [
                (t.parent or 0, s.title, {p.name[0] for p in s.photos}) for t, s in zip(turns, stories, strict=True)
            ]
            assert held == expected["turns"]
            assert store.conversation(conversation).title == (expected["name"] or held[-1][1])

    @invariant()
    def each_store_finds_its_conversations_and_has_just_their_photos(self):
        for store in self.stores:
            mine = {conversation: one for (owner, conversation), one in self.expected.items() if owner is store}
            for word in WORDS:
                holding = {c for c, one in mine.items() if word in [one["name"], *(turn[1] for turn in one["turns"])]}
                assert {found.id for found in store.conversations(word.upper())} == holding
            names = {name for one in mine.values() for turn in one["turns"] for name in turn[2]}
            assert photo_folders(store) == {sha256((self.album / f"{n}.jpg").read_bytes()).hexdigest() for n in names}

    def teardown(self):
        for store, conversation in self.expected:
            store.delete(conversation)


@pytest.mark.parametrize("examples", [12, pytest.param(200, marks=pytest.mark.long)])
def test_the_store_agrees_with_the_model(store, album, tmp_path, examples):
    with closing(Store(tmp_path / "elsewhere")) as elsewhere:
        how = settings(derandomize=True, max_examples=examples, stateful_step_count=20, deadline=None)
        run_machine(lambda: History([store, elsewhere], album), settings=how)
