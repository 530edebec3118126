import json
import os
import subprocess
import sys
import types
from pathlib import Path

import pytest

from cli.main import COMMANDS, parse

MAIN = "import sys; from cli.main import main; sys.exit(main())"
LIGHT = """
import sys
from contextlib import suppress
from cli.main import main

for words in ["--help"], ["--version"], ["list"], ["show", "abc"], ["photos", sys.argv[1]], ["tell", "missing.jpg"]:
    with suppress(SystemExit):
        assert main(words) == (words[0] == "tell")
for words in ["replay", "abc"], ["rename", "abc", "Ours"], ["branch", "abc", "1"], ["export", "abc", sys.argv[2]]:
    assert main(words) == 0
assert main(["import", sys.argv[2]]) == 0
for command in "chat", "tell", "say", "delete", "models", "doctor":
    with suppress(SystemExit):
        main([command, "--help"])
print(sorted({"torch", "transformers", "langgraph", "langchain_core", "chainlit"} & set(sys.modules)))
"""
NOISY = """
import os
from cli.output import open_output

with open_output(as_json=True) as output:
    print("from Python")
    os.write(1, b"from C")
    output.result({"ok": True}, "")
"""


def python(code, *words, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.run([sys.executable, "-c", code, *words], **options)


def test_light_commands_import_no_heavy_library(saved, album):
    saved("abc")
    done = python(LIGHT, album, album.parent / "a.talewright")
    assert done.stdout.splitlines()[-1] == "[]", done.stderr


def test_reading_photos_and_naming_their_towns_needs_neither_numpy_nor_the_database(album):
    script = (
        "import sys; from cli.main import main; from photos.towns import town_at; main(['photos', sys.argv[1]]);"
        "print(town_at(48.86, 2.35).name, sorted({'numpy', 'sqlalchemy'} & set(sys.modules)))"
    )
    assert python(script, album).stdout.splitlines()[-1] == "Paris []"


def test_a_change_by_rule_imports_no_torch_and_leaves_the_collector_on(saved):
    saved("abc")
    script = (
        "import gc, sys; from cli.main import main;"
        "print([main(['say', text, '--to', 'abc']) for text in ('/title Ours', 'undo')],"
        " sorted({'torch', 'transformers'} & set(sys.modules)), gc.isenabled())"
    )
    done = python(script)
    assert done.stdout.splitlines()[-1] == "[0, 0] [] True", done.stderr


@pytest.mark.parametrize(
    ("words", "served"),
    [([], (None, True)), (["--no-browser"], (None, False)), (["chat", "--port", "8123"], (8123, True))],
)
def test_the_chat_is_the_default(talewright, monkeypatch, words, served):
    calls = []
    monkeypatch.setitem(sys.modules, "chat.launch", types.SimpleNamespace(serve=lambda *given: calls.append(given)))
    assert talewright(*words).status == 0
    assert calls == [served]


def test_json_goes_before_or_after_the_command():
    assert [parse(words).json for words in (["--json", "list"], ["list", "--json"], ["list"])] == [True, True, False]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["tel"], "'tel'"),
        (["tell"], "PATH"),
        (["tell", ""], "empty"),
        (["say", "hi", "--seed", "-1"], "--seed"),
        (["say", "caf\udce9"], "encoding"),
        (["chat", "--port", "70000"], "65535"),
        (["list", "\x1b[2J"], "[2J"),
    ],
)
def test_a_wrong_command_line_gets_one_line(talewright, words, named):
    ran = talewright(*words)
    assert named in ran.cause
    assert (ran.status, ran.out, ran.err.count("\n"), "\x1b" in ran.err) == (2, "", 1, False)


def test_an_unforeseen_error_is_one_line_unless_debugging(talewright, monkeypatch):
    def broken(args):
        raise RuntimeError("first\nsecond")

    monkeypatch.setattr("cli.list.run", broken)
    ran = talewright("list")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "RuntimeError: first second" in ran.err
    monkeypatch.setenv("TALEWRIGHT_DEBUG", "1")
    with pytest.raises(RuntimeError):
        talewright("list")


def test_library_noise_stays_out_of_the_json():
    done = python(NOISY)
    assert json.loads(done.stdout) == {"ok": True}
    assert "from Python" in done.stderr
    assert "from C" in done.stderr


def test_a_pipe_gets_utf8_whatever_the_code_page(saved):
    saved("abc", title="李明 in Łódź")
    assert "李明 in Łódź" in python(MAIN, "show", "abc", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe otherwise")
@pytest.mark.parametrize("words", [["list"], ["list", "--json"]])
def test_a_reader_that_leaves_early_causes_no_complaint(saved, words):
    saved("abc")
    reader, writer = os.pipe()
    os.close(reader)
    done = python(MAIN, *words, stdout=writer)
    os.close(writer)
    assert done.stderr == ""


def test_the_manual_covers_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"talewright {name}" not in manual] == []
