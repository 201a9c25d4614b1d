import re
import runpy
from functools import cache

import pytest

from app.client import Client
from harness.servers import ADMIN_KEY, ROOT

# As the scripts print one, which tells it from a parameter or the number of a theorem.
FIGURE = re.compile(r"-?\b(?:\d\.\d{3}|\d[\d,]+\.\d)\b")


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
        """Each claim has a paragraph, in the script's order, whose figures are in its table."""
        text = (ROOT / "docs" / page).read_text("utf-8").replace("−", "-")
        paragraphs = [each for each in text.split("\n\n") if each.startswith("**")]
        for claim, paragraph in zip(self.names["CLAIMS"], paragraphs, strict=True):
            table = self.markdown(self.table(claim.__name__))
            quoted = set(FIGURE.findall(paragraph))
            assert quoted, paragraph
            assert quoted <= set(FIGURE.findall(table)), f"{paragraph}\n\n{table}"


@pytest.fixture(scope="module")
def example(request, sqlite_server):
    with Client(sqlite_server.url, ADMIN_KEY) as client:
        yield Example(request.module.SCRIPT, client)
