import compileall
import os
import sys

import pytest

from harness.servers import ROOT, Postgres, Process
from tests.long_form import LONG

# Set before numba is imported. The servers that tests start run as they do for users.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Where Python is told to write no bytecode, every server would compile the sources again.
compileall.compile_dir(ROOT / "app", quiet=1)
Process.may_fork = sys.platform == "linux"


def pytest_collection_modifyitems(items):
    """Those that mostly wait go first, so that no core is left idle at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("faults", "tests", "storage"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("ARENA_TEST_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.programs():
        pytest.skip("Postgres is not installed")
    with Postgres() as server:
        yield server


def new_database_url(request):
    """None stands for the default, SQLite."""
    return (
        request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    )


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """A new, empty database of each kind."""
    return new_database_url(request)


@pytest.fixture(params=["sqlite", "postgres"] if LONG else ["postgres"])
def one_database_url(request):
    """For a slow test in which the database plays a small part. Its long form takes both."""
    return new_database_url(request)


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    with Process(tmp_path_factory.mktemp("sqlite")) as process:
        yield process


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory, postgres):
    with Process(
        tmp_path_factory.mktemp("postgres"), database_url=postgres.new_database()
    ) as process:
        yield process


@pytest.fixture(params=["sqlite", "postgres"])
def server(request):
    """A running `arena serve` on each database, which all tests share."""
    return request.getfixturevalue(f"{request.param}_server")


@pytest.fixture
def api(server):
    with server.api() as client:
        yield client


@pytest.fixture
def sqlite_api(sqlite_server):
    """For tests in which the database plays no part."""
    with sqlite_server.api() as client:
        yield client
