import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from http.cookiejar import CookieJar
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = PROJECT["tool"]["importlinter"]["root_packages"]
PINS = (ROOT / "requirements.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def shipped(wheel):
    with ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def test_the_wheel_holds_every_file_of_every_package(shipped):
    listing = subprocess.check_output(["git", "ls-files", "-z", *PACKAGES], cwd=ROOT, encoding="utf-8")
    tracked = {name for name in listing.split("\0") if (ROOT / name).is_file()}
    assert tracked <= shipped
    for folder in ("prompts/", "chat/"):
        assert any(name.startswith(folder) and not name.endswith(".py") for name in shipped)
    assert any(name.startswith("store/migrations/versions/") for name in shipped)


def test_no_top_level_name_is_shared_with_a_dependency_or_python(shipped):
    def top(path):
        return re.split(r"[/.]", str(path))[0]

    ours = set(map(top, shipped))
    assert ours >= set(PACKAGES)
    assert not ours & sys.stdlib_module_names
    others = [other for other in distributions() if other.name != "talewright"]
    assert {(other.name, top(file)) for other in others for file in other.files or () if top(file) in ours} == set()


def test_the_pins_satisfy_pyproject():
    pins = [Requirement(line) for line in PINS.splitlines() if not line.startswith("#")]
    groups = [*PROJECT["project"]["optional-dependencies"].values(), PROJECT["dependency-groups"]["dev"]]
    for wanted in map(Requirement, chain(PROJECT["project"]["dependencies"], *groups)):
        same = [pin for pin in pins if canonicalize_name(pin.name) == canonicalize_name(wanted.name)]
        versions = [str(pin.specifier).removeprefix("==") for pin in same]
        assert versions, f"{wanted} is not pinned: run the command at the top of requirements.txt"
        assert all(version in wanted.specifier for version in versions), f"{wanted} is pinned to {versions}"


def test_the_pins_are_exact_and_name_no_address():
    assert "://" not in PINS
    assert [line for line in PINS.splitlines() if not re.fullmatch(r"#.*|[\w.-]+==[\w.]+( ; .*)?", line)] == []


@pytest.mark.long
@pytest.mark.real
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_tells_and_chats_in_a_folder_of_somebody_elses_code(source, wheel, tmp_path):
    uv, venv, folder = find_uv_bin(), tmp_path / "venv", tmp_path / "project"
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, venv], cwd=tmp_path, check=True)
    install = [uv, "pip", "install", "-q", "--python", venv, "-c", ROOT / "requirements.txt", package]
    subprocess.run(install, cwd=tmp_path, check=True)
    talewright = shutil.which("talewright", path=venv / ("Scripts" if os.name == "nt" else "bin"))

    (folder / "tools").mkdir(parents=True)
    for theirs in ("app.py", "tools/__init__.py"):
        (folder / theirs).write_text("raise SystemExit('imported from the current folder')\n", encoding="utf-8")
    shutil.copy(min((ROOT / "chat" / "sample").glob("*.jpg")), folder / "photo.jpg")
    before = set(folder.rglob("*"))
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("TALEWRIGHT_", "CHAINLIT_"))}
    chosen = {"TALEWRIGHT_HOME": str(tmp_path / "home"), "TALEWRIGHT_PROFILE": "small"}
    there = {"cwd": folder, "env": inherited | chosen, "encoding": "utf-8"}

    told = json.loads(subprocess.check_output([talewright, "tell", "photo.jpg", "--json"], **there))
    (passage,) = told["story"]["passages"]
    assert passage["photos"] == ["photo.jpg"]
    assert len(passage["text"].split()) > 10

    command = [talewright, "chat", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **there) as chat:
        try:
            address = next(found[0] for line in chat.stdout if (found := re.search(r"http://\S+", line)))
            with build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())).open(address, timeout=120) as page:
                assert "Talewright" in page.read().decode()
        finally:
            chat.terminate()
    assert set(folder.rglob("*")) == before
    shutil.rmtree(venv)
