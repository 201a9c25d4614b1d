"""Strategies, games and settings that are given as files, and files that are written."""

import codecs
import json
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from app.cli import terminal
from app.cli.exits import CommandError
from app.client import Client, RefusedError
from app.client.arguments import Reference
from app.errors import ArenaError
from app.limits import BODY_BYTES


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Name the file in a refusal of its contents."""
    try:
        yield
    except ArenaError as error:
        raise CommandError(f"{path}: {error}") from None
    except RefusedError as error:
        if error.status == 422:
            error.detail = f"{path}: {error.detail}"
        raise


def read(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(BODY_BYTES.most + 1)
    if len(data) > BODY_BYTES.most:
        raise CommandError(f"{path}: the file is past {BODY_BYTES}")
    return data


def text(path: Path) -> str:
    from app.formats.decoding import decode  # Its library is slow to import.

    with about(path):
        found, notes = decode(read(path))
    for note in notes:
        terminal.note(f"{path}: {note}")
    return found


def json_object(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(text(path))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise CommandError(f"{path}: {place}: this is not JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path}: the JSON cannot be read: {error}") from None
    if not isinstance(found, dict):
        raise CommandError(f"{path}: the file should hold a JSON object, in braces")
    return found


def has_suffix(given: str | Path, *suffixes: str) -> bool:
    return str(given).lower().endswith(suffixes)


class Reader:
    """Each takes a bare definition, a stored one with its name, or what an import wrote."""

    def __init__(self, client: Callable[[], Client]) -> None:
        self._client = client
        self.sources: dict[str, str] = {}
        self._objects: dict[Path, dict[str, Any]] = {}

    def object(self, path: Path) -> dict[str, Any]:
        """Read once, since a cost table is large and is often both game and opponent."""
        if path not in self._objects:
            self._objects[path] = json_object(path)
        return self._objects[path]

    def strategy_file(self, path: Path) -> dict[str, Any]:
        if has_suffix(path, ".py"):
            source = self.sources[str(path)] = text(path)
            return {"name": path.stem, "definition": {"kind": "python", "source": source}}
        if not has_suffix(path, ".json"):
            raise CommandError(f"{path}: a strategy's file ends in .py or .json")
        found = self.object(path)
        if isinstance(found.get("opponent"), dict):
            found = found["opponent"]
        return _named(path, found, "strategy")

    def game_file(self, path: Path) -> dict[str, Any]:
        if has_suffix(path, ".nfg"):
            with about(path):
                data = read(path)
                imported = self._client().imports.nfg(data)
            for note in imported["notes"]:
                terminal.note(f"{path}: {note}")
            return _named(path, imported["game"], "game")
        found = self.object(path)
        return _named(path, found["game"] if isinstance(found.get("game"), dict) else found, "game")

    def strategy(self, given: str) -> Reference:
        return self.strategy_file(Path(given)) if has_suffix(given, ".py", ".json") else given

    def strategies(self, given: list[str] | None) -> list[Reference] | None:
        return list(map(self.strategy, given)) if given else None

    def game(self, given: str | None) -> Reference | None:
        is_file = given and has_suffix(given, ".json", ".nfg")
        return self.game_file(Path(str(given)))["definition"] if is_file else given


def _named(path: Path, found: dict[str, Any], thing: str) -> dict[str, Any]:
    if "definition" in found:
        return {"name": found.get("name", path.stem), "definition": found["definition"]}
    if "kind" not in found:
        raise CommandError(f'{path}: a {thing} has a "kind", or a "name" and a "definition"')
    return {"name": path.stem, "definition": found}


def decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    return codecs.iterdecode(chunks, "utf-8-sig", errors="replace")


def save(chunks: Iterable[bytes], path: Path, mode: int) -> int:
    """A download that fails leaves what was there before. A device is simply written to."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") as file:
            return sum(map(file.write, chunks))
    partial = path.with_name(f".arena-{secrets.token_hex(4)}.part")
    try:
        partial.touch(mode, exist_ok=False)
        with partial.open("wb") as file:
            size = sum(map(file.write, chunks))
        partial.replace(path)
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
    return size
