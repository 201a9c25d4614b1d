"""Leaves a server's address where clients look for it, beside those of its fellows."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

from app.client import ClientError, address

CONNECT_SECONDS = 0.2


def _is_listening(url: str) -> bool:
    with suppress(OSError, ClientError):
        parsed = address.parse(url)
        socket.create_connection((parsed.host, parsed.port or 80), CONNECT_SECONDS).close()
        return True
    return False


def _change(changed: Callable[[list[str]], list[str]]) -> None:
    """Unless the folder is read-only."""
    file = address.address_file()
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(file.with_name(f"{file.name}.lock")):
            if urls := changed(address.announced_urls()):
                file.write_text("\n".join(urls), encoding="utf-8")
            else:
                file.unlink()


@contextmanager
def announced(url: str) -> Iterator[None]:
    # A server that was killed has left its address behind.
    _change(lambda urls: [url, *(each for each in urls if each != url and _is_listening(each))])
    try:
        yield
    finally:
        _change(lambda urls: [each for each in urls if each != url])
