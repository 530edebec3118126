import io
import json
import sys

import pytest

from backends.profiles import EMBEDDER
from cli.main import main
from store.settings import has_settings, load_settings, overrides
from story.settings import Settings
from tests.mock_endpoint import MockEndpoint, text_only
from tests.voiced import scripted_voice

KEY = "sk-secret"


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    for name in overrides():
        monkeypatch.delenv(name)
    monkeypatch.setenv("TALEWRIGHT_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))

    def run(*words, typed="", terminal=False, status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr("cli.models.getpass", input)
        for stream in (sys.stdin, sys.stdout):
            monkeypatch.setattr(stream, "isatty", lambda: terminal)
        assert main(["models", *words]) == status
        said = capfd.readouterr()
        assert KEY not in said.out + said.err
        assert "Unexpected" not in said.err
        return said

    return run


def test_without_a_terminal_it_shows_what_is_in_use(command, tmp_path):
    out = command().out
    assert "stay on this computer" in out
    assert "GB) will be downloaded" in out
    assert not has_settings(tmp_path)


def test_flags_try_save_and_keep_the_key_for_its_server(command, server, tmp_path):
    server.key = KEY
    said = command("--url", server.address, "--model", server.model, "--ask-key", "--json", typed=KEY + "\n")
    record = json.loads(said.out)
    assert record["vision"] == record["writer"]
    assert (record["writer"]["url"], record["writer"]["has_key"]) == (server.url, True)
    assert [download["model"] for download in record["downloads"]] == [EMBEDDER]
    assert command("--url", server.address, "--list").out == "mock-model\n"
    with MockEndpoint() as other:
        command("--url", other.url, "--model", other.model, "--role", "writer")
        assert KEY not in repr(other.seen)
    command("--context", "9000", "--no-strong", "--role", "writer")
    saved = load_settings(tmp_path)
    assert (saved.vision.context, saved.writer.context, saved.writer.strong) == (None, 9000, False)


def test_a_text_only_model_becomes_the_writer(command, server, tmp_path):
    server.answer = text_only
    assert "nothing changed" in command("--url", server.url, "--model", "m", "--role", "vision", status=1).err
    assert not has_settings(tmp_path)
    command("--url", server.url, "--model", "m")
    assert (load_settings(tmp_path).vision, load_settings(tmp_path).writer.model) == (None, "m")


def test_local_mends_a_damaged_file(command, tmp_path):
    (tmp_path / "settings.json").write_text("{", encoding="utf-8")
    assert "--local" in command(status=1).err
    command("--local", "--profile", "small")
    assert load_settings(tmp_path) == Settings(profile="small")


def test_the_environment_is_shown_and_not_saved(command, tmp_path, monkeypatch):
    for part, value in {"MODEL": "m", "URL": "models.example", "KEY": KEY}.items():
        monkeypatch.setenv(f"TALEWRIGHT_WRITER_{part}", value)
    assert "TALEWRIGHT_WRITER_KEY" in command("--profile", "small").out
    assert KEY not in (tmp_path / "settings.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--list"], "need --url"),
        (["--url", "localhost"], "needs --model"),
        (["--url", "my server", "--list"], "not a server's address"),
        (["--context", "9000"], "No model is saved"),
        (["--role", "writer"], "--role needs"),
        (["--model", "./nowhere"], "no model folder"),
        (["--model", ""], "needs a name"),
    ],
)
def test_what_cannot_be_done_is_explained(command, tmp_path, words, cause):
    assert cause in command(*words, status=1).err
    assert not has_settings(tmp_path)


@pytest.mark.parametrize(("way", "photos_go"), [("1", False), ("2", True)])
def test_the_chooser_survives_slips_and_saves(command, server, tmp_path, way, photos_go):
    server.key = KEY
    answers = ["99", "7", server.address, "wrong", "7", server.address, KEY, server.model, way]
    said = command(typed="\n".join(answers) + "\n", terminal=True)
    assert "Give a number" in said.out
    assert "refused the key" in said.err
    saved = load_settings(tmp_path)
    assert saved.writer.key.get_secret_value() == KEY
    assert (saved.vision == saved.writer) == photos_go


def test_the_chooser_can_be_left_or_answered_with_enter(command, tmp_path):
    assert "nothing changed" in command(terminal=True, status=1).err
    assert not has_settings(tmp_path)
    command(typed="\n", terminal=True)
    assert (has_settings(tmp_path), load_settings(tmp_path)) == (True, Settings())


def test_a_painter_is_tried_saved_kept_and_taken_away(command, server, tmp_path):
    server.key = KEY
    assert "needs a key" in command("--painter", f"artist@{server.address}", status=1).err
    assert not has_settings(tmp_path)
    said = command("--painter", f"artist@{server.address}", "--ask-key", "--paid", "--ceiling", "5000", typed=KEY)
    assert f"artist at {server.address} paints" in said.out
    assert "Taken to be paid: painter. A turn's ceiling is 5,000 tokens." in said.out
    record = json.loads(command("--url", server.url, "--model", server.model, "--json").out)
    assert (record["painter"]["model"], record["painter"]["paid"], record["token_ceiling"]) == ("artist", True, 5000)
    assert (record["writer"]["has_key"], record["writer"]["paid"]) == (True, False)
    command("--painter", "none")
    assert (load_settings(tmp_path).painter, load_settings(tmp_path).writer.model) == (None, server.model)


def test_an_address_with_a_key_in_it_is_not_repeated(command):
    assert "Give the key separately" in command("--painter", f"artist@me:{KEY}@localhost", status=1).err


def test_the_environment_can_name_a_painter_and_a_ceiling(command, monkeypatch):
    monkeypatch.setenv("TALEWRIGHT_PAINTER_MODEL", "maker/painter")
    monkeypatch.setenv("TALEWRIGHT_TOKEN_CEILING", "2000")
    record = json.loads(command("--json").out)
    assert (record["downloads"][-1]["model"], record["token_ceiling"]) == ("maker/painter", 2000)
    monkeypatch.setenv("TALEWRIGHT_TOKEN_CEILING", "0")
    assert "TALEWRIGHT_TOKEN_CEILING" in command(status=1).err


def test_a_voice_is_tried_and_saved(command, tmp_path, monkeypatch):
    assert "en_US-ljspeech-medium (64.0 MB) will be downloaded" in command().out
    assert "neither the name of a Piper voice" in command("--role", "voice", "--model", "Morgan", status=1).err
    assert "takes no --url" in command("--role", "listener", "--model", "m", "--url", "localhost:1", status=1).err
    assert not has_settings(tmp_path)
    voice = scripted_voice(tmp_path, monkeypatch)
    monkeypatch.chdir(tmp_path)
    record = json.loads(command("--role", "voice", "--model", voice.file.name, "--json").out)
    assert record["voice"]["model"] == load_settings(tmp_path).voice.model == str(voice.file)
    assert [download["model"] for download in record["speech_downloads"]] == [record["listener"]["model"]]
    assert voice.lines()
    command("--role", "voice", "--local")
    assert load_settings(tmp_path).voice is None
