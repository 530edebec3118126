from functools import cache

import pytest


@pytest.fixture(scope="session")
def before(tmp_path_factory):
    from tests.faults.jobs import Place  # Imported late: it brings LangGraph.

    return Place.prepare(tmp_path_factory.mktemp("before"))


@pytest.fixture(scope="session")
def undisturbed(before, tmp_path_factory):
    """Gives, for a job, the place that it leaves when nothing goes wrong, and its steps."""
    from tests.faults.jobs import JOBS

    @cache
    def run(job):
        folder = tmp_path_factory.mktemp(job)
        (whole := before.copy(folder / "whole")).must(*JOBS[job])
        ran = before.copy(folder / "counted").run(job)
        assert ran.status == 0, ran.printed
        return whole, ran.steps

    return run
