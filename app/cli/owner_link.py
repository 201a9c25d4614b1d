"""The link that signs in whoever started the server."""

import os
import sys
import time
from typing import NamedTuple
from urllib.parse import quote

from app.services.people import tickets


class Link(NamedTuple):
    url: str
    terms: str


def owner_link(server_url: str, admin_key: str) -> Link:
    """A file or a pipe may be a log, and an operator's key is theirs to show."""
    if sys.stdout.isatty() and not os.environ.get("ARENA_ADMIN_KEY"):
        secret, terms = quote(admin_key, safe=""), "it holds the admin key"
    else:
        secret, terms = tickets.issue(admin_key, time.time()), "on this machine, for an hour"
    return Link(f"{server_url}/sign-in#key={secret}", terms)
