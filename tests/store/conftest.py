"""Here `store` is on SQLite and then on PostgreSQL. A test narrows or widens that with `on` from `making`."""

from contextlib import ExitStack, closing

import pytest
from sqlalchemy import delete

from store.schema import metadata
from store.site import Site
from store.store import Store
from story.turn import LOCAL_OWNER


@pytest.fixture(params=["local", "postgres"])
def backend(request):
    """The local product, or a server with "sqlite", with "postgres", or with that and a "bucket"."""
    return request.param


@pytest.fixture(scope="session")
def reused_url(postgres):
    """To make and migrate a database takes longer than most of these tests."""
    with postgres.database() as url:
        yield url


@pytest.fixture
def replica(request, backend, home, monkeypatch):
    """Opens a `Site`, with the limits that are in the environment by then. Each has its own data folder if it can."""
    variables = {}
    if backend in ("postgres", "bucket"):
        variables["TALEWRIGHT_DATABASE_URL"] = request.getfixturevalue("reused_url")
        variables |= request.getfixturevalue("bucket_env") if backend == "bucket" else {"TALEWRIGHT_PHOTOS": str(home)}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    sites = []
    with ExitStack() as stack:

        def start():
            folder = home.with_name(f"replica-{len(sites)}") if variables and sites else home
            sites.append(stack.enter_context(closing(Site.from_environment(folder))))
            if variables and len(sites) == 1:
                with sites[0].database.writing() as connection:
                    for table in metadata.sorted_tables:
                        connection.execute(delete(table))
            return sites[-1]

        yield start


@pytest.fixture
def store_of(backend, replica, home):
    """Each call opens it anew, as another process would."""
    with ExitStack() as stack:
        if backend == "local":
            yield lambda owner: stack.enter_context(closing(Store(home, owner)))
        else:
            yield lambda owner: replica().store(owner)


@pytest.fixture
def store(store_of):
    return store_of(LOCAL_OWNER)
