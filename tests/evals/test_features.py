from contextlib import closing

import pytest
from PIL import Image

from evals.features import staging, terminal
from evals.features.setup import Setup
from store.store import Store
from story.errors import TalewrightError


@pytest.fixture(autouse=True)
def few(monkeypatch):
    monkeypatch.setattr(staging, "CONVERSATIONS", 6)
    monkeypatch.setattr(staging, "TURNS", 12)
    monkeypatch.setattr(terminal, "_RUNS", 1)


def test_every_staged_turn_changes_the_story(home, album):
    staging.stage_history(home, album)
    with closing(Store(home)) as store:
        assert len(store.conversations()) == 6
        stories = list(store.stories(staging.LONG))
        assert stories == [store.story(turn) for turn in store.turns(staging.LONG)]
    assert len({story.passages for story in stories}) == 12
    assert {len(story.passages) for story in stories} == {3}


def test_an_enlarged_photo_has_twelve_megapixels(album, tmp_path):
    [large] = staging.enlarged(staging.photos_in(album)[:1], tmp_path / "large")
    with Image.open(large) as image:
        assert image.width * image.height == 12_000_000


def test_each_light_command_gets_a_row_with_its_ratio(album, tmp_path, home, capsys):
    terminal.light(Setup(album, tmp_path))
    _, *rows = capsys.readouterr().out.splitlines()
    assert {row.split("`")[1].split()[0] for row in rows} == {"--help", "list", "show", "replay", "photos"}
    assert all(row.endswith("of that import |") for row in rows)
    assert not home.exists()


def test_a_command_that_fails_is_not_timed(album, tmp_path, monkeypatch):
    monkeypatch.setattr(terminal, "SHORT", "missing")
    with pytest.raises(TalewrightError, match="no conversation 'missing'"):
        terminal.export(Setup(album, tmp_path))
