"""Which server to call and with which key, when the caller does not say."""

import ipaddress
import os
from contextlib import suppress
from pathlib import Path

import httpx
import platformdirs

from app.client.errors import ClientError

DEFAULT_PORT = 8000


def data_dir() -> Path:
    """As in `Settings`, which takes longer to import than the whole client."""
    return Path(os.environ.get("ARENA_DATA_DIR") or platformdirs.user_data_path("expert-arena"))


def address_file() -> Path:
    """Where running servers leave their addresses, one to a line and the newest first."""
    return data_dir() / "server.url"


def announced_urls() -> list[str]:
    return _read(address_file()).split()


def key_file() -> Path:
    return data_dir() / "admin.key"


def default_port() -> int:
    given = os.environ.get("ARENA_PORT") or str(DEFAULT_PORT)
    if not (given.isdecimal() and len(given) <= 5 and int(given) < 2**16):
        raise ClientError(f"ARENA_PORT: {given!r} is not a port")
    return int(given)


def local_urls() -> list[str]:
    """Where a server on this machine may be, the likelier first."""
    default = f"http://127.0.0.1:{default_port()}"
    return list(dict.fromkeys([*announced_urls(), default]))


def parse(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and 0 <= (parsed.port or 0) < 2**16:
            return parsed
    raise ClientError(f"{url!r} is not an address like http://127.0.0.1:{DEFAULT_PORT}")


def is_loopback(url: httpx.URL) -> bool:
    try:
        return ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def admin_key() -> str:
    return os.environ.get("ARENA_ADMIN_KEY") or _read(key_file())


def default_key(url: httpx.URL) -> str:
    """The key in the admin key file never leaves this machine."""
    given = os.environ.get("ARENA_KEY") or os.environ.get("ARENA_ADMIN_KEY")
    return given or (admin_key() if is_loopback(url) else "")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
