"""The manual lists every setting and every limit, and Compose passes the settings on."""

import re

from app import limits
from app.settings import Settings
from harness.servers import ROOT


def test_every_setting_is_documented():
    page = (ROOT / "docs/deployment.md").read_text()
    assert [name for name in Settings.model_fields if f"`ARENA_{name.upper()}`" not in page] == []


def test_compose_passes_on_every_setting():
    compose = (ROOT / "docker-compose.yml").read_text()
    passed = set(re.findall(r"^ +(\w+): \$\{\1:", compose, re.MULTILINE))
    settings = {f"ARENA_{name.upper()}" for name in Settings.model_fields}
    # The image and the file itself decide these.
    fixed = {"ARENA_DATA_DIR", "ARENA_PUBLISHED_AT"}
    assert (settings | {"FORWARDED_ALLOW_IPS"}) - passed == fixed


def test_every_limit_is_documented():
    page = (ROOT / "docs/limits.md").read_text()
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert [str(each) for each in stated if f"| {each.most:,} | {each.of} |" not in page] == []


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    pages = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"({page})" not in readme] == []
