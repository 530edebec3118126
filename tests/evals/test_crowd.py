import re
import subprocess
import sys

import pytest

from tests.chat.running import environment
from tests.services import module


@pytest.mark.long
def test_two_people_go_through_the_script_at_a_real_server(home):
    module("argon2")
    options = "--people 2 --replicas 1 --delay 10 --photos 3 --megapixels 1 --all-at-once".split()
    command = [sys.executable, "-P", "-m", "evals.crowd", *options]
    ran = subprocess.run(command, env=environment(home), capture_output=True, encoding="utf-8", timeout=300)
    assert ran.returncode == 0, ran.stderr
    assert "| Failed turns | 0 of 10 |" in ran.stdout
    calls = dict(re.findall(r"^\| ([\w ]+) \| [\d.]+ \| (\d+) \| [\d,]+ \| [\d,]+ \|$", ran.stdout, re.MULTILINE))
    assert [kind for kind in calls if int(calls[kind])] == ["Tell", "Revise one passage", "Revise all", "Ask"]
