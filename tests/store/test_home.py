import pytest

from store.home import home_folder, private_folder
from story.errors import StoreError


def test_a_relative_home_is_resolved_and_not_created(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TALEWRIGHT_HOME", "stories")
    assert home_folder() == tmp_path.resolve() / "stories"
    assert not home_folder().exists()


def test_an_empty_variable_means_the_default_and_not_the_current_folder(monkeypatch):
    monkeypatch.setenv("TALEWRIGHT_HOME", "")
    assert home_folder().is_absolute()
    assert home_folder().name == "talewright"


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(StoreError, match="taken as a data folder"):
        private_folder(tmp_path / "taken")
