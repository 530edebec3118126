import json
import os
import sys
import threading

import pytest
from PIL import ExifTags, Image

from evals.speed import albums, peer, product, table
from evals.speed.__main__ import main
from evals.speed.records import Job, Result
from evals.speed.table import Case
from story.errors import TalewrightError
from story.turn import Usage
from tests.mock_endpoint import Failure, MockEndpoint, has_picture, prompt_of


def answer(body):
    prompt = prompt_of(body)
    if "one connected story" in prompt:
        return "1. We set out.\n2. Then we ate."
    if "These captions" in prompt:
        return "1. First draft.\n2. Second draft."
    return "A wall." if has_picture(body) else "1. One.\n2. Two.\n3. We went home."


@pytest.fixture
def server():
    with MockEndpoint() as server:
        server.answer = answer
        yield server


@pytest.fixture
def job(album, server):
    return Job(photos=tuple(sorted(album.iterdir())), brief="A day with Ana", peer=server.url)


def pictures(chats):
    return [body["messages"][0]["content"][0]["image_url"]["url"] for body in chats if has_picture(body)]


async def test_the_peer_takes_five_steps_with_their_limits(job, server):
    result = await peer.tell(job, together=False)
    steps = [(body["max_tokens"], has_picture(body)) for body in server.chats]
    assert steps == [*[(40, True)] * 3, (240, False), *[(60, True)] * 3, (240, False), (240, False)]
    assert "A day with Ana" in prompt_of(server.chats[3])
    assert "Second draft." in prompt_of(server.chats[5])
    assert "2. Second draft.\nIts photo shows: A wall." in prompt_of(server.chats[7])
    assert result.passages == ("We set out.", "Then we ate.", "We went home.")
    assert (result.usage.calls, result.usage.tokens_in, result.words) == (9, 99, 9)
    assert result.usage.first_words_seconds <= result.usage.seconds


async def test_the_concurrent_peer_has_each_photo_s_call_under_way_at_once(job, server):
    all_three = threading.Barrier(3, timeout=20)

    def when_all_are_here(body):
        if body["max_tokens"] <= 60:
            all_three.wait()
        return answer(body)

    server.answer = when_all_are_here
    result = await peer.tell(job, together=True)
    assert (result.failure, result.usage.calls) == ("", 9)


async def test_the_server_can_reuse_a_photo_within_a_run_and_nothing_from_another(job, server):
    await peer.tell(job, together=False)
    await peer.tell(job, together=False)
    first, second = pictures(server.chats[:9]), pictures(server.chats[9:])
    assert first[:3] == first[3:]
    assert not set(first) & set(second)
    assert all(body["cache_prompt"] == has_picture(body) for body in server.chats)


async def test_an_album_beyond_the_context_fails_with_its_step_and_cause(job, server):
    server.answer = lambda body: answer(body) if has_picture(body) else Failure(400, "exceeds the context size")
    result = await peer.tell(job, together=False)
    assert result.failure.startswith("At the story step")
    assert "exceeds the context size" in result.failure
    assert (result.usage.calls, result.usage.first_words_seconds) == (3, None)


async def test_stock_transformers_takes_the_same_steps(job, tmp_path):
    from evals.speed import stock
    from tests.backends import tiny_models

    model = str(tiny_models.idefics3(tmp_path / "model"))
    result = await stock.tell(job.but(photos=job.photos[:1], model=model, full_replies=True))
    assert (result.failure, result.usage.calls, result.usage.tokens_out) == ("", 5, 40 + 80 + 60 + 80 + 80)
    assert result.usage.first_words_seconds <= result.usage.seconds


async def test_talewright_tells_the_album_in_a_real_turn(job, models, home):
    result = await product.tell(job, models, home)
    assert (result.failure, len(result.passages)) == ("", 3)
    assert result.usage.tokens_out > 0
    assert result.usage.first_words_seconds <= result.usage.seconds


def test_the_command_goes_on_after_a_failure_and_saves_each_row(album, server, tmp_path, capsys):
    server.answer = lambda body: Failure(500, "out of memory") if len(server.chats) == 1 else answer(body)
    options = f"--rows concurrent peer --photos 3 --sizes small --peer {server.address}".split()
    if sys.platform == "linux":
        options += ["--peer-pid", str(os.getpid())]
    with pytest.raises(SystemExit, match=r"Failed: 3-small-peer\."):
        main([str(album), *options, "--out", str(tmp_path / "out")])
    printed = capsys.readouterr()
    assert "out of memory" in printed.err
    assert "| 3 | small | peer | failed after" in printed.out
    assert ("GB |" in printed.out) == (sys.platform == "linux")
    saved = [json.loads(line) for line in (tmp_path / "out/results.jsonl").read_text("utf-8").splitlines()]
    assert [(one["row"], one["words"]) for one in saved] == [("peer", 0), ("concurrent", 9)]
    assert (tmp_path / "out/3-small-concurrent.txt").read_text("utf-8").startswith("We set out.\n\nThen")


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--rows peer", "--peer URL"), ("--photos 4", "there are 3"), ("--photos 3 --rows every-photo", "Up to 12")],
)
def test_what_cannot_run_is_refused_before_any_row(album, options, cause):
    with pytest.raises(SystemExit, match=cause):
        main([str(album), *options.split()])


def test_only_finished_rows_are_compared():
    def took(seconds, first, **rest):
        return Result(usage=Usage(seconds=seconds, first_words_seconds=first), **rest)

    results = {
        Case(9, "small", "peer"): took(100, 40),
        Case(9, "small", "concurrent"): took(5, 1, failure="It broke."),
        Case(9, "small", "default"): took(30, 4, peak_bytes=2 * 10**9),
        Case(90, "small", "concurrent"): took(500, 100),
        Case(90, "small", "default"): took(90, 8, peak_bytes=3 * 10**9),
    }
    assert "| default | 30.0 | 0.30 |  | 4.0 | 0.10 |" in table.line(Case(9, "small", "default"), results)
    assert list(table.growth(results)) == [
        "- default, small: 90 photos take 3.00 times the time and 1.50 times the memory of 9."
    ]


def test_a_folder_of_the_right_size_is_the_album_and_copies_do_not_count(album, tmp_path):
    (pair := tmp_path / "pair").mkdir()
    for colour in ("navy", "pink"):
        Image.new("RGB", (32, 24), colour).save(pair / f"{colour}.png")
    (album / "copy.jpg").write_bytes((album / "a.jpg").read_bytes())
    assert [path.stem for path in albums.chosen([tmp_path], 1)] == ["a"]
    assert [path.stem for path in albums.chosen([tmp_path], 2)] == ["navy", "pink"]
    assert [path.stem for path in albums.chosen([pair, album], 4)] == ["navy", "pink", "a", "b"]
    with pytest.raises(TalewrightError, match="there are 5"):
        albums.chosen([tmp_path, album], 6)
    with pytest.raises(TalewrightError, match="no JPEG"):
        albums.chosen([tmp_path / "missing"], 1)


def test_the_usual_album_comes_first(shared_data):
    assert {path.parent.name for path in albums.chosen([shared_data], 9)} == {albums.USUAL}


def test_an_enlarged_photo_keeps_its_date_and_has_a_camera_s_size(album, tmp_path):
    (path,) = albums.made([album / "a.jpg"], "12mp", tmp_path)
    with Image.open(path) as image:
        assert image.size == (4032, 3024)
        assert image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] == "2024:05:04 09:00:00"
    assert path.stat().st_size > 10**6
