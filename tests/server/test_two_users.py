"""Ben tries every route and socket event that the running server has on what is Ana's."""

import asyncio
import json
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import select
from websockets.exceptions import InvalidStatus

from store.schema import metadata
from store.site import Site
from story.cast import Character
from story.story import Story
from tests.chat.doing import photo_file, record, steering, story_in
from tests.fake import FakeModel, FakeModels
from tests.server.serving import add_accounts, serving
from tests.shelved import shelve

pytest.importorskip("argon2")

SECRET = "zanzibar"
CLOSED = '{"detail":"Not found."}'

HERS = {
    ("GET", "/photos/{photo_id}"): None,
    ("GET", "/project/thread/{thread_id}"): None,
    ("GET", "/stories/{conversation_id}/file"): None,
    ("GET", "/stories/{conversation_id}/files/{file_id}"): None,
    ("GET", "/stories/{conversation_id}/files/{file_id}/{page:int}"): None,
    ("GET", "/stories/{conversation_id}/turns"): None,
    ("GET", "/stories/{conversation_id}/{number:int}"): None,
    ("POST", "/stories/{conversation_id}/unfold"): None,
    ("POST", "/stories/{conversation_id}/{number:int}/branch"): None,
    ("POST", "/stories/{conversation_id}/actions"): {"kind": "title", "text": "Mine"},
    ("PUT", "/project/thread"): {"name": "Mine"},
    ("DELETE", "/project/thread"): {},
}
"""With a body. Each works for Ana, in this order, and finds nothing for Ben."""
HIS_OWN = {
    ("GET", "/characters"): None,
    ("GET", "/user"): None,
    ("GET", "/models"): None,
    ("POST", "/project/threads"): {"pagination": {"first": 9}, "filter": {"userId": "ana"}},
    ("POST", "/stories/{conversation_id}/stop"): None,
}
OPERATORS = {("POST", f"/models/{step}") for step in ("list", "try", "choose")}
TESTED_BELOW = {("POST", "/project/file"), ("POST", "/import")}
NOBODYS = {("POST", "/login"), ("POST", "/logout")} | {
    ("GET", path)
    for path in """/ /thread/{_} /login /{full_path:path} /favicon /logo /avatars/{_} /avatars/{avatar_id:str}
    /public/{name:path} /public/{filename:path} /assets/{filename:path}
    /auth/config /project/settings /project/translations""".split()
}
"""The page and its code, and the door."""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    place = tmp_path_factory.mktemp("two")
    add_accounts(place, "ana", "ben")
    command = [sys.executable, "-P", str(Path(__file__).parents[1] / "chat" / "with_routes.py")]
    with ExitStack() as stack:
        server = stack.enter_context(serving(place, command=command))
        site = stack.enter_context(closing(Site.from_environment(server.home)))
        ana, ben = (stack.enter_context(server.person(name)) for name in ("ana", "ben"))
        table = json.loads((place / "routes.json").read_text(encoding="utf-8"))
        yield SimpleNamespace(server=server, site=site, ana=ana, ben=ben, **table)
        assert '"error"' not in server.log.read_text(encoding="utf-8")


def is_closed(answer):
    """By the guard. The answer to HEAD has only the length."""
    return answer.status_code == 404 and answer.headers["content-length"] == str(len(CLOSED)) and answer.text in CLOSED


def told(world, photo):
    with world.ana.tab() as tab:
        assert tab.say(f"Our day in {SECRET}", [world.ana.upload(photo)])["status"] == "done"
        return tab.conversation


def of_ana(world):
    """Her rows, and those of her conversations."""
    ids = {one.id for one in world.site.store("ana").conversations()}
    with world.site.database.reading() as connection:
        rows = [row._mapping for table in metadata.sorted_tables for row in connection.execute(select(table))]
    return [dict(row) for row in rows if row.get("owner") == "ana" or row.get("conversation") in ids]


def test_every_route(world, tmp_path):
    conversation, store = told(world, photo_file(tmp_path / f"{SECRET}.jpg", "red")), world.site.store("ana")
    with world.ana.tab(conversation) as tab:
        (book,) = tab.say("/export pdf")["files"]
    store.characters.save(Character(name=SECRET))
    ids = {"conversation_id": conversation, "thread_id": conversation, "file_id": book["id"]}
    ids["photo_id"] = story_in(store, conversation).photos[0].id

    def ask(person, route, body=None):
        parts = [ids.get(part.strip("{}"), "1") if "{" in part else part for part in route[1].split("/")]
        body = body | {"threadId": conversation} if route[1] == "/project/thread" else body
        return person.http.request(route[0].replace("MOUNT", "POST"), "/".join(parts), json=body)

    before, routes = of_ana(world), {tuple(route) for route in world.routes}
    known = HERS.keys() | HIS_OWN.keys() | OPERATORS | TESTED_BELOW
    assert known <= routes
    assert [route for route in routes - known - NOBODYS if not is_closed(ask(world.ben, route))] == []
    assert {ask(world.ben, route).status_code for route in OPERATORS} == {404}
    for route, body in (HERS | HIS_OWN).items():
        answer = ask(world.ben, route, body)
        assert (answer.status_code == 404) if route in HERS else answer.is_success, route
        assert (SECRET in answer.text.lower(), '"ana"' in answer.text) == (False, False), route
    assert of_ana(world) == before
    for route in [("GET", "/characters"), ("POST", "/project/threads")]:
        assert any(word in ask(world.ana, route, HIS_OWN[route]).text for word in (SECRET, conversation))
    assert [route for route, body in HERS.items() if not ask(world.ana, route, body).is_success] == []


def test_every_socket_event_while_her_turn_runs(world, tmp_path):
    conversation = told(world, photo_file(tmp_path / "a.jpg", "green"))
    first = world.site.store("ana").turns(conversation)[0].id
    with world.ana.tab(conversation, "same") as hers:
        with ExitStack() as stack:
            stack.enter_context(steering(world.server, "hold-writer"))
            turn = hers.send(f"More of {SECRET}", [world.ana.upload(photo_file(tmp_path / "b.jpg", "blue"))])
            hers.until(lambda name, data: name == "window_message" and "number" in data.get("talewright", ()))
            hers.emit("audio_start")
            with world.ben.tab(conversation, "same") as his:
                edit = {"message": {"id": first, "output": "Mine"}}
                ended = lambda name, data: name == "element" and data["props"].get("status") == "failed"  # noqa: E731
                lost = lambda name, data: "dictation" in (data or ()) and name == "window_message"  # noqa: E731
                tries = {
                    "connect": lambda: None,
                    "connection_successful": his.settle,
                    "audio_end": lambda: (his.emit("audio_end"), his.until(lost)),
                    "audio_chunk": lambda: his.emit("audio_chunk", {"data": ""}),
                    "audio_start": lambda: his.emit("audio_start"),
                    "stop": lambda: his.emit("stop"),
                    "client_message": lambda: his.say("Mine"),
                    "edit_message": lambda: (his.emit("edit_message", edit), his.until(ended)),
                    "clear_session": lambda: his.emit("clear_session"),
                    "disconnect": lambda: None,
                }
                assert sorted(tries) == world.events
                for attempt in tries.values():
                    attempt()
                assert world.ben.http.post(f"/stories/{conversation}/stop").status_code == 204
                assert world.ben.http.post(f"/stories/{conversation}/unfold").status_code == 404
                stack.close()
                assert hers.reply(turn)["status"] == "done"
                his.settle()
        hers.settle()
    assert any(ended(*event) for event in his.events)
    assert [word for word in (SECRET, turn, first, "Book", '"book"') if word in json.dumps(his.events)] == []
    assert ("Mine" in json.dumps(hers.events), "dictation" in json.dumps(hers.events)) == (False, False)
    assert len(world.site.store("ana").turns(conversation)) == 2


def test_her_recordings_are_limited_and_leave_his_alone(world):
    with ExitStack() as stack:
        states = []
        for person in [world.ana] * 4 + [world.ben]:
            (tab := stack.enter_context(person.tab())).emit("audio_start")
            states.append(tab.until(lambda name, _: name == "audio_connection"))
    assert states == ["on", "on", "on", "off", "on"]


def test_a_turn_that_another_replica_held_is_drawn_again_when_it_lets_go(world):
    def status(thread):
        return thread["elements"][-1]["props"]["status"]

    store = world.site.store("ana")
    with ExitStack() as held:
        held.enter_context(store.turn_lock("elsewhere"))
        record(store, "elsewhere", "Hello", Story(), status="running")
        with world.ana.tab("elsewhere") as tab:
            assert status(dict(tab.events)["resume_thread"]) == "running"
            held.close()
            assert status(tab.until(lambda name, _: name == "resume_thread")) == "stopped"


def test_her_connection_cannot_be_joined(world):
    with world.ana.tab() as hers:
        for method in ("GET", "POST"):
            address = f"/ws/socket.io/?EIO=4&transport=polling&sid={hers.engine_id}"
            assert world.ben.http.request(method, address).text == CLOSED
        for query in (f"&sid={hers.engine_id}", f"&%73id={hers.engine_id}"):
            with pytest.raises(InvalidStatus, match="403"), world.ben.socket(query):
                pass


def test_her_upload_is_neither_taken_nor_dropped_and_no_result_is_shared(world, tmp_path):
    photo = photo_file(tmp_path / "a.jpg", "yellow")
    waiting = world.ana.upload(photo)
    with world.ben.tab() as his, world.ana.tab() as hers:
        refusal = his.say("Our day", [waiting, world.ben.upload(photo)])
        assert (refusal["status"], "no longer has 1 file" in refusal["text"]) == ("failed", True)
        first = hers.say("Our day", [waiting])
        cached = [row for row in of_ana(world) if "key" in row]
        second = his.say("Our day", [world.ben.upload(photo)])
        assert (first["status"], second["status"]) == ("done", "done")
        photo_id = story_in(world.site.store("ana"), hers.conversation).photos[0].id
        keys = [(row["photo"], row["key"]) for row in cached if row["photo"] == photo_id]
        assert keys and world.site.store("ben").results.get(keys)
        world.ben.http.request("DELETE", "/project/thread", json={"threadId": his.conversation}).raise_for_status()
    assert world.site.store("ben").results.get(keys) == {}
    assert [row for row in of_ana(world) if "key" in row] == cached
    assert [person.http.get(f"/photos/{photo_id}").status_code for person in (world.ana, world.ben)] == [200, 404]


def test_a_file_that_she_gives_him_becomes_a_copy(world, tmp_path):
    conversation = told(world, photo_file(tmp_path / "a.jpg", "black"))
    file, before = world.ana.http.get(f"/stories/{conversation}/file").content, of_ana(world)
    copy = world.ben.http.post("/import", files={"file": ("a.talewright", file)}).json()["conversation"]
    assert [person.http.get(f"/stories/{copy}/1").status_code for person in (world.ana, world.ben)] == [404, 200]
    assert of_ana(world) == before


def test_a_download_leaves_no_file_however_it_ends(world, tmp_path):
    address = f"/stories/{told(world, photo_file(tmp_path / 'a.jpg', 'pink'))}/file"
    for asked, status in [("bytes=0-9", 206), ("bytes=999999999-", 416), ("bytes=999999999-", 416)]:
        assert world.ana.http.get(address, headers={"Range": asked}).status_code == status
        deadline = time.monotonic() + 10
        while list(world.server.home.glob("scratch/*/download-*")):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_her_characters_shelves_and_library_are_not_his(world, tmp_path):
    store, photo = world.site.store("ana"), photo_file(tmp_path / "a.jpg", "white")
    picture = story_in(store, told(world, photo)).photos[0]
    store.library.add(picture, photo, photo.read_bytes())
    store.characters.save(Character(name="Otto", kind=SECRET))
    asyncio.run(shelve(store, FakeModels(FakeModel()), tmp_path, genre=SECRET))
    before = of_ana(world)
    with world.ben.tab() as his:
        his.say("Our day", [world.ben.upload(photo_file(tmp_path / "b.jpg", "grey"))])
        replies = [his.say(text) for text in ("Which shelves do I have?", "/persona use Otto", "/persona forget Otto")]
    assert replies[0]["text"].startswith("There are no shelves")
    assert replies[0]["text"].endswith("Only whoever runs this server can give that command.")
    assert SECRET not in json.dumps(his.events)
    assert world.site.store("ben").library.pictures() == []
    assert world.ben.http.get(f"/photos/{picture.id}").status_code == 404
    assert of_ana(world) == before
    with world.ana.tab() as hers:
        assert SECRET in hers.say("Which shelves do I have?")["text"]
