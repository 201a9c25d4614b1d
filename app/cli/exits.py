"""How a command fails: with one message, and a code that says what kind of failure it was."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from app.cli import terminal, views
from app.client import ClientError, RefusedError, UnfinishedError, UnreachableError
from app.errors import UnavailableError


class Code(IntEnum):
    REFUSED = 1
    USAGE = 2
    KEY = 3
    NOT_FOUND = 4
    UNAVAILABLE = 5
    UNFINISHED = 6
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class CommandError(Exception):
    def __init__(self, message: str, code: Code = Code.REFUSED) -> None:
        super().__init__(message)
        self.code = code


_BY_STATUS = {401: Code.KEY, 403: Code.KEY, 404: Code.NOT_FOUND, 429: Code.UNAVAILABLE}


def _explain(error: Exception) -> tuple[Code, str]:
    match error:
        case CommandError():
            return error.code, str(error)
        case RefusedError(status=401):
            return Code.KEY, f"{error.detail.partition(': send')[0]}: set ARENA_KEY, or give --key"
        case RefusedError(status=status):
            other = Code.UNAVAILABLE if status >= 500 else Code.REFUSED
            return _BY_STATUS.get(status, other), error.detail
        case UnreachableError() | UnavailableError():
            return Code.UNAVAILABLE, str(error)
        case UnfinishedError():
            return Code.UNFINISHED, str(error)
        case OSError(filename=name, strerror=str(cause)):
            return Code.REFUSED, f"{name}: {cause}" if name else cause
        case UnicodeError():
            return Code.USAGE, "an argument is not valid text"
    return Code.USAGE if isinstance(error, ClientError) else Code.REFUSED, str(error)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls a write to one an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


@contextmanager
def reporting(as_json: bool = False, sources: dict[str, str] | None = None) -> Iterator[None]:
    """`sources` are the programs that were sent, by file name, for quoting a faulty line."""
    try:
        yield
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(Code.INTERRUPTED)
    except (CommandError, ClientError, UnavailableError, OSError, UnicodeError) as error:
        if _is_closed_pipe(error):
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(Code.PIPE_CLOSED)
        code, message = _explain(error)
        refusal = error if isinstance(error, RefusedError) else None
        if as_json:
            problem: dict[str, Any] = refusal.problem if refusal else {"detail": message}
            print(json.dumps(problem), file=sys.stderr)
        else:
            terminal.err.print(terminal.line(("error: ", "bold red"), message), soft_wrap=True)
            if refusal and refusal.fault:
                terminal.err.print(views.fault(refusal.fault, sources or {}))
        sys.exit(code)
