import re

import pytest

from evals.plain_pass import main
from tests.backends import tiny_models as tiny


def test_it_writes_each_photo_in_turn_and_prints_the_time(album, tmp_path, capsys):
    (album / "notes.txt").touch()
    main([str(album), "--model", str(tiny.idefics3(tmp_path / "model"))])
    *stories, total = capsys.readouterr().out.splitlines()
    assert [re.fullmatch(r"'(.)\.jpg': .{20,}", line)[1] for line in stories] == ["a", "b", "c"]
    assert re.match(r"\d+\.\d seconds for 3 photo", total)


def test_a_folder_without_photos_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path / "nothing")])
    assert "no photos in" in capsys.readouterr().err
