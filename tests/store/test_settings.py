import os
import traceback

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.settings import has_settings, load_settings, overrides, save_settings, saved_settings
from story.errors import ModelError, StoreError
from story.settings import ModelChoice, Settings, base_url

KEY = "sk-secret"
SAVED = Settings(writer=ModelChoice(model="gpt", url="https://one.example/v1", key=KEY, context=9000))


@pytest.fixture(autouse=True)
def no_overrides(monkeypatch):
    for name in overrides():
        monkeypatch.delenv(name)


def test_settings_round_trip_in_one_private_file(tmp_path):
    home = tmp_path / "home"
    assert (load_settings(home), has_settings(home), home.exists()) == (Settings(), False, False)
    save_settings(home, Settings())
    save_settings(home, SAVED)
    assert (load_settings(home), has_settings(home)) == (SAVED, True)
    [file] = home.iterdir()
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
    assert KEY not in repr(SAVED) + SAVED.model_dump_json()


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save_settings(tmp_path, SAVED)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StoreError, match="No space left"):
        save_settings(tmp_path, Settings())
    assert load_settings(tmp_path) == SAVED
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_fine(tmp_path, encoding):
    (tmp_path / "settings.json").write_text('{"profile": "small"}', encoding=encoding)
    assert load_settings(tmp_path).profile == "small"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b'{"profile": "\xff"}', "not UTF-8"),
        (b"[]", "top level"),
        (b'{"writer": {"key": "sk-secret", "url": "localhost"}}', "writer.model"),
        (b'{"writer": {"model": "m", "api_key": "sk-secret"}}', "writer.api_key"),
        (b'{"writer": {"model": "m", "url": "https://me:sk-secret@one.example"}}', "key separately"),
    ],
)
def test_a_damaged_file_is_named_without_its_key(tmp_path, content, cause):
    (tmp_path / "settings.json").write_bytes(content)
    with pytest.raises(StoreError, match=f"settings.json is damaged.*{cause}") as caught:
        load_settings(tmp_path)
    assert KEY not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"URL": "two.example", "MODEL": "gpt"}, ModelChoice(model="gpt", url="two.example")),
        ({"URL": "two.example", "MODEL": "m", "KEY": "new"}, ModelChoice(model="m", url="two.example", key="new")),
        ({"URL": "one.example/"}, SAVED.writer),
        ({"MODEL": "other"}, SAVED.writer.but(model="other", context=None)),
        ({"CONTEXT": "2048", "KEY": ""}, SAVED.writer.but(context=2048)),
    ],
)
def test_overrides_and_where_the_saved_key_goes(tmp_path, monkeypatch, variables, expected):
    save_settings(tmp_path, SAVED)
    for name, value in variables.items():
        monkeypatch.setenv(f"TALEWRIGHT_WRITER_{name}", value)
    assert load_settings(tmp_path) == Settings(writer=expected)
    assert saved_settings(tmp_path) == SAVED


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"PROFILE": "huge"}, "'small'"),
        ({"VISION_URL": "localhost:1"}, "TALEWRIGHT_VISION_MODEL is missing"),
        ({"VISION_MODEL": "m", "VISION_CONTEXT": "lots"}, "vision.context"),
        ({"VISION_MODEL": "m", "VISION_KEY": KEY}, "needs the address"),
        ({"VISION_MODEL": "m", "VISION_URL": "localhost", "VISION_KEY": "sk-\nsecret"}, "Copy it again"),
    ],
)
def test_a_bad_override_is_named(tmp_path, monkeypatch, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(f"TALEWRIGHT_{name}", value)
    assert has_settings(tmp_path)
    with pytest.raises(StoreError, match=f"TALEWRIGHT_.*{cause}"):
        load_settings(tmp_path)


def test_a_stray_openai_key_is_no_choice(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert (load_settings(tmp_path), has_settings(tmp_path)) == (Settings(), False)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" localhost:11434 ", "http://localhost:11434/v1"),
        ("HTTP://LocalHost:8080/v1/", "http://localhost:8080/v1"),
        ("0.0.0.0:8000/v1/chat/completions", "http://127.0.0.1:8000/v1"),
        ("[::1]:8080", "http://[::1]:8080/v1"),
        ("192.168.1.5:1234", "http://192.168.1.5:1234/v1"),
        ("example.com:8443/api", "https://example.com:8443/api/v1"),
        ("https://example.com:443/v1beta/openai/", "https://example.com/v1beta/openai"),
    ],
)
def test_addresses_as_people_type_them(typed, url):
    assert base_url(typed) == url


@pytest.mark.parametrize(
    "typed", ["", "11434", "ftp://a", "my server", "a:port", "a:99999", "http:/a", "[::1", "a?k=1"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(ModelError, match="address"):
        base_url(typed)


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(["http://", "a", ".", ":", "80", "443", "/", "/v1", "/models", "[::1]", "é", "\n"])))
def test_an_accepted_address_is_settled(pieces):
    try:
        url = base_url("".join(pieces))
    except ModelError:
        return
    assert base_url(url) == url
