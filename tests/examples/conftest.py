import runpy
from functools import cache

import pytest

from app.client import Client
from harness.servers import ADMIN_KEY, ROOT


class Example:
    """A script in examples/, each of whose claims is measured once."""

    def __init__(self, script, client):
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(ROOT / "examples")
            self.names = runpy.run_path(str(ROOT / "examples" / script))
            self.markdown = runpy.run_path(str(ROOT / "examples" / "tables.py"))["markdown"]
        self.table = cache(lambda claim: self.names[claim](client))

    def rows(self, claim, **wanted):
        found = [row for row in self.table(claim) if wanted.items() <= row.items()]
        assert found
        return found

    def by_name(self, claim, **wanted):
        """The rows by their first cell that is not one of those wanted."""
        return {
            next(cell for heading, cell in row.items() if heading not in wanted): row
            for row in self.rows(claim, **wanted)
        }

    def check_page(self, page):
        """It has each claim's table as the script prints it, in the script's order."""
        paragraphs = iter((ROOT / "docs" / page).read_text("utf-8").strip().split("\n\n"))
        for claim in self.names["CLAIMS"]:
            table = self.markdown(self.table(claim.__name__))
            assert table in paragraphs, f"{page} should have, for {claim.__name__}:\n{table}"


@pytest.fixture(scope="module")
def example(request, sqlite_server):
    with Client(sqlite_server.url, ADMIN_KEY) as client:
        yield Example(request.module.SCRIPT, client)
