"""`./run` and `./check`, in a copy of the checkout whose uv and tools only record how they were called."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="they are shell scripts")

ROOT = Path(__file__).parents[1]
UV = """#!/bin/sh
echo "uv $* torch=$UV_TORCH_BACKEND" | tee -a "$LOG"
[ "$FAIL" != "uv $1" ] || exit 1
mkdir -p .venv/bin
for tool in python talewright ruff mypy lint-imports pytest; do cp "$TOOL" .venv/bin/$tool; done
"""
TOOL = """#!/bin/sh
printf '[%s]' "${0##*/}" "${PWD##*/}" "$@"
echo
[ "$FAIL" != "${0##*/}" ] || exit 3
"""


class Checkout:
    def __init__(self, folder):
        self.root, self.album, self.log = folder / "a checkout", folder / "album", folder / "log"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name in ("run", "check", "pyproject.toml", "requirements.txt"):
            shutil.copy(ROOT / name, self.root)
        self.album.mkdir()
        for name, script in (("uv", UV), ("tool", TOOL)):
            (folder / name).write_text(script, encoding="utf-8")
            (folder / name).chmod(0o755)
        self.env = {"PATH": f"{folder}:{os.defpath}", "LOG": str(self.log), "TOOL": str(folder / "tool")}

    def __call__(self, script, *arguments, **env):
        command = [f"../a checkout/{script}", *arguments]
        return subprocess.run(command, cwd=self.album, env=self.env | env, capture_output=True, text=True)

    def installs(self):
        return [line for line in self.log.read_text(encoding="utf-8").splitlines() if line.startswith("uv pip")]


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_run_keeps_the_folder_the_arguments_the_status_and_stdout(checkout):
    done = checkout("run", "tell", "my photos", "", "*", FAIL="talewright")
    assert done.stdout == "[talewright][album][tell][my photos][][*]\n"
    assert "uv pip install" in done.stderr
    assert done.returncode == 3


def test_run_installs_again_only_when_the_pins_change_and_remembers_the_torch_build(checkout):
    checkout("run", UV_TORCH_BACKEND="cpu")
    assert checkout("run").stderr == ""
    (checkout.root / "requirements.txt").write_text("rich==15.0.1\n", encoding="utf-8")
    checkout("run")
    assert [line.split()[-1] for line in checkout.installs()] == ["torch=cpu", "torch=cpu"]


def test_a_failed_install_starts_nothing_and_is_tried_again(checkout):
    failed = checkout("run", FAIL="uv pip")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert checkout("run").returncode == 0
    assert len(checkout.installs()) == 2


def test_check_passes_arguments_to_pytest_and_leaves_out_the_long_tests_unless_asked(checkout):
    for arguments, marks in (((), " and not long"), (("--long",), "")):
        called = checkout("check", "-k", "a or b", *arguments).stdout
        assert re.findall(r"\[-m]\[(.*?)].*\[-k]\[a or b]\n", called) == [f"not real{marks}", f"real{marks}"]
    assert "--group dev" in checkout.installs()[0]


@pytest.mark.parametrize("tool", ["ruff", "mypy", "lint-imports", "pytest"])
def test_check_runs_everything_and_fails_when_one_tool_does(checkout, tool):
    done = checkout("check", FAIL=tool)
    assert done.returncode == 1
    assert "[pytest]" in done.stdout
