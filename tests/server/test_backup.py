"""The commands of docs/deployment.md, run as they stand there."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from store.accounts import Accounts
from store.site import Site
from tests.chat.doing import story_in, told
from tests.chat.running import ROOT, environment
from tests.server.serving import PASSWORD


def block(title):
    return re.search(rf"```sh\n# {title}\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def run(postgres, tmp_path):
    (folder := tmp_path / "backup").mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), str(postgres.programs), os.environ["PATH"]])

    def run_lines(script, home, variables):
        env = environment(home) | {"PATH": path} | variables
        ran = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True, encoding="utf-8")
        assert ran.returncode == 0, ran.stderr

    return run_lines


@contextmanager
def new_server(postgres, files):
    """On an empty database. Gives its variables, with the password apart as the page has it."""
    with postgres.database() as url:
        password = urlsplit(url).password
        yield files | {"TALEWRIGHT_DATABASE_URL": url.replace(f":{password}", ""), "PGPASSWORD": password}


@contextmanager
def opened(home, variables):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        with closing(Site.from_environment(home)) as site:
            yield site


def everything(store, conversation):
    turns = store.turns(conversation)
    files = [(store.files.original(one.id), store.files.preview(one.id)) for turn in turns for one in turn.photos]
    contents = [path.read_bytes() for pair in files for path in pair]
    return [(turn.text, turn.reply) for turn in turns], story_in(store, conversation), contents


@pytest.mark.parametrize(("source", "target"), [("folder", "folder"), ("bucket", "folder"), ("folder", "bucket")])
def test_a_backup_of_a_server_in_use_is_whole(source, target, postgres, run, tmp_path, request):
    if "bucket" in (source, target) and not shutil.which("aws"):
        pytest.skip("needs the AWS command line")

    def files(kind, name):
        in_folder = {"TALEWRIGHT_PHOTOS": str(tmp_path / name)}
        return request.getfixturevalue("s3").variables() if kind == "bucket" else in_folder

    old, new = tmp_path / "old", tmp_path / "new"
    first_copy, dump, second_copy = block(f"Back up, with a {source}").splitlines()
    with new_server(postgres, files(source, "old-photos")) as variables, opened(old, variables) as site:
        for name in ("ana", "ben"):
            Accounts(site.database).add(name, PASSWORD)
        told(site.store("ana"), "deleted-after-the-dump", tmp_path)
        run(first_copy, old, variables)
        told(site.store("ben"), "added-before-the-dump", tmp_path)
        owned = {"ana": "deleted-after-the-dump", "ben": "added-before-the-dump"}
        before = [everything(site.store(name), conversation) for name, conversation in owned.items()]
        with site.store("ben").turn_lock(owned["ben"]):
            run(dump, old, variables)
        site.store("ana").delete(owned["ana"])
        run(second_copy, old, variables)

    with new_server(postgres, files(target, "new-photos")) as variables:
        run(block(f"Restore, with a {target}"), new, variables)
        with opened(new, variables) as site:
            assert Accounts(site.database).sign_in("ana", PASSWORD, "").name == "ana"
            assert [everything(site.store(name), conversation) for name, conversation in owned.items()] == before
            told(site.store("ana"), "after-the-restore", tmp_path)
            assert len(site.store("ana").conversations()) == 2


def test_local_conversations_move_to_an_account(store, postgres, run, tmp_path):
    told(store, "walk", tmp_path)
    told(store, "ride", tmp_path, text="We rode on.")
    run(block("Export all"), store.home, {})
    home = tmp_path / "server"
    with new_server(postgres, {}) as variables, opened(home, variables) as site:
        Accounts(site.database).add("ana", PASSWORD)
        run(block("Import all"), home, variables)
        moved = [everything(site.store("ana"), one.id) for one in site.store("ana").conversations()]
    assert len(moved) == 2
    assert all(everything(store, conversation) in moved for conversation in ("walk", "ride"))
