"""The data layer, through the routes that the sidebar uses."""

from contextlib import closing

import pytest

from store.store import Store
from story.illustration import Illustration
from story.photo import Photo, page
from story.story import Story
from tests.chat.doing import illustrated, photo_file, record


@pytest.fixture
def client(chat):
    with chat.client() as client:
        yield client


def listed(client, search, cursor=None):
    query = {"pagination": {"first": 2, "cursor": cursor}, "filter": {"search": search}}
    page = client.post("/project/threads", json=query).json()
    return [thread["name"] for thread in page["data"]], page["pageInfo"]


def replies(client, conversation):
    elements = client.get(f"/project/thread/{conversation}").json()["elements"]
    return [element["props"] for element in elements if element["props"]["view"] == "Reply"]


def test_pages_run_from_the_latest_and_survive_a_delete_between_them(client, saved):
    for name in "abc":
        record(saved, f"paged-{name}", f"Paged {name}", Story())
    names, info = listed(client, "paged")
    assert (names, info["hasNextPage"]) == (["Paged c", "Paged b"], True)
    saved.delete("paged-b")
    names, info = listed(client, "paged", info["endCursor"])
    assert (names, info["hasNextPage"]) == (["Paged a"], False)


def test_a_long_conversation_ships_one_story_and_serves_the_others_on_request(client, saved, tmp_path):
    story = illustrated(saved, "long", photo_file(tmp_path / "a.jpg", "red"), "", "A passage of some length.")
    record(saved, "long", "Hello", Story())
    for number in range(2, 200):
        record(saved, "long", "Again", story.but(title=f"Title {number}"))
    record(saved, "long", "Thanks", story.but(title="Title 199"))
    shown = replies(client, "long")
    assert [reply["changed"] for reply in shown] == [False, *[True] * 29, False]
    assert client.get("/project/thread/long").text.count("A passage of some length.") == 2  # Its text and its runs.
    assert shown[-2]["change"]["edits"][0]["parts"] == [["same", "Title "], ["removed", "198"], ["added", "199"]]
    assert client.get("/stories/long/7").json()["book"]["title"] == "Title 7"
    assert [client.get(f"/stories/long/{number}").status_code for number in (0, 201)] == [404, 404]


def test_a_reply_shows_a_handful_of_its_pictures_in_their_look(client, saved):
    found, styled = ([Photo(id=f"{kind}{n}", name="", width=4, height=3) for n in range(9)] for kind in "ab")
    drawn = {page().id: Illustration(original=a, picture=b, alt="A fox") for a, b in zip(found, styled, strict=True)}
    story = Story(photos=tuple(map(page, drawn)), illustrations=drawn)
    record(saved, "pictured", "Illustrate it", story, shown=(*found, *styled))
    (reply,) = replies(client, "pictured")
    assert [(one["photo"]["id"], one["photo"]["alt"]) for one in reply["shown"]] == [
        (f"b{n}", "A fox") for n in range(6)
    ]
    assert reply["more"] == 3


def test_only_the_current_branch_is_shown_and_a_crashed_turn_reads_as_stopped(client, saved):
    record(saved, "branched", "First", Story())
    record(saved, "branched", "Abandoned", Story())
    record(saved, "branched", "Instead", Story(), parent=1, status="running")
    assert [(reply["number"], reply["status"]) for reply in replies(client, "branched")] == [
        (1, "done"),
        (3, "stopped"),
    ]


def test_deleting_is_refused_while_another_process_runs_a_turn(client, saved):
    record(saved, "busy", "Hello", Story())
    with saved.turn_lock("busy"):
        refusal = client.request("DELETE", "/project/thread", json={"threadId": "busy"})
    assert refusal.status_code == 409
    assert "Another turn is running" in refusal.json()["detail"]
    assert saved.turns("busy")


def test_what_belongs_to_another_owner_is_not_found(chat, client, saved, tmp_path):
    mine = illustrated(saved, "mine", photo_file(tmp_path / "mine.png", "blue"), "Mine", "Words.")
    with closing(Store(chat.home, "someone-else")) as other:
        theirs = illustrated(other, "theirs", photo_file(tmp_path / "theirs.png", "green"), "Theirs", "Words.")
        record(other, "theirs", "Hello", theirs)
    photo = client.get(f"/photos/{mine.photos[0].id}")
    assert (photo.headers["content-type"], photo.headers["cache-control"]) == ("image/jpeg", "no-store")
    for path in (f"/photos/{theirs.photos[0].id}", "/project/thread/theirs"):
        assert client.get(path).status_code == 404
    for part in ("1", "turns", "file"):
        assert client.get(f"/stories/theirs/{part}").status_code == 404
    for part in ("actions", "1/branch"):
        assert client.post(f"/stories/theirs/{part}", json={"kind": "undo"}).status_code == 404
    assert client.put("/project/thread", json={"threadId": "theirs", "name": "Mine"}).status_code == 404
    assert client.request("DELETE", "/project/thread", json={"threadId": "theirs"}).status_code == 404
    assert listed(client, "Theirs")[0] == []
