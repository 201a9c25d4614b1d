"""Native code that is kept between starts.

It is only a short cut. What cannot be trusted is not read, and what cannot be written is compiled
again at the next start.
"""

import logging
import os
import secrets
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs
from filelock import FileLock

log = logging.getLogger(__name__)

_CHECKSUM_BYTES = 4


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(_CHECKSUM_BYTES)


@cache
def _warn_once(text: str) -> None:
    log.warning(text)


class CodeCache:
    """A folder of files that each end in a checksum, since damaged code would crash the process."""

    def __init__(self, *place: str) -> None:
        self._root = Path(
            os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("expert-arena")
        )
        self.folder = self._root.joinpath(*place)

    def read(self, name: str) -> bytes | None:
        """None if it is missing or damaged."""
        try:
            self._make_private()
            stored = (self.folder / name).read_bytes()
        except OSError:
            return None
        code, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
        return code if code and checksum == _checksum(code) else None

    def write(self, name: str, code: bytes) -> None:
        # Never in place, as another process may be running the file that is there.
        unfinished = self.folder / f"{secrets.token_hex(8)}.part"
        try:
            self._make_private()
            with unfinished.open("wb") as file:
                file.writelines([code, _checksum(code)])
            unfinished.replace(self.folder / name)
        except OSError as error:
            _warn_once(
                f"compiled code cannot be kept in {self._root}: {error.strerror or error}. "
                "Each start compiles it again, unless ARENA_CACHE_DIR names a better place."
            )
            with suppress(OSError):
                unfinished.unlink()

    @contextmanager
    def filling(self) -> Iterator[bool]:
        """Waits for any other process that is filling it, and says whether it can be written."""
        with ExitStack() as stack:
            try:
                self._make_private()
                stack.enter_context(FileLock(self.folder / "lock"))
                can_write = True
            except OSError:
                can_write = False
            yield can_write

    def _make_private(self) -> None:
        """Whoever can write here can run code in this process."""
        for folder in (self._root, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sys.platform != "win32":
            status = self.folder.stat()
            if status.st_uid not in (os.getuid(), 0):
                raise PermissionError("it belongs to another user")
            if status.st_mode & 0o022:
                self.folder.chmod(0o700)
