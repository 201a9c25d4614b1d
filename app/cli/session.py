"""What every command that calls a server shares: its options, its client and its output."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from rich.console import RenderableType

from app.cli import exits, files, terminal
from app.cli.attached import attached_server
from app.client import Client, address

T = TypeVar("T")
Command = Callable[..., None]


class Session:
    def __init__(
        self,
        stack: ExitStack,
        plays: bool,
        as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
        url: Annotated[str | None, typer.Option(help="The server. Or set ARENA_URL.")] = None,
        key: Annotated[str | None, typer.Option(help="Your key. Or set ARENA_KEY.")] = None,
    ) -> None:
        self._stack, self.plays, self.as_json = stack, plays, as_json
        self._url, self._key = url or os.environ.get("ARENA_URL"), key
        self.files = files.Reader(lambda: self.client)
        self.has_own_server = False

    @cached_property
    def client(self) -> Client:
        """Made on first use, so that a bad file is refused before any server is started."""
        url = self._url or next(filter(_answers, address.local_urls()), None)
        if url is None:
            self.note(f"No server is running, so this command starts one on {address.data_dir()}.")
            url = self._stack.enter_context(attached_server(plays=self.plays)).url
            self.has_own_server = True
        return self._stack.enter_context(Client(url, self._key))

    def note(self, text: str) -> None:
        if not self.as_json:
            terminal.note(text)

    def show(self, data: T, view: Callable[[T], RenderableType]) -> None:
        if self.as_json:
            print(json.dumps(data), flush=True)
        else:
            terminal.out.print(view(data))

    def done(self, data: object, message: str) -> None:
        self.show(data, lambda _: terminal.line(message))

    def first(self, items: Iterable[T], limit: int) -> list[T]:
        found: list[T] = []
        for item in items:
            if len(found) == limit > 0:
                terminal.note(f"These are the first {limit:,}. --limit 0 shows all.")
                break
            found.append(item)
        return found

    def write(
        self, chunks: Iterable[bytes], output: Path | None, private: bool = False, **about: object
    ) -> None:
        """A file's bytes, to the path or else to stdout."""
        if output:
            size = files.save(chunks, output, 0o600 if private else 0o666)
            self.done({"file": str(output), "bytes": size} | about, f"Wrote {output}.")
        elif sys.stdout.isatty():
            for text in files.decoded(chunks):
                sys.stdout.write(terminal.safe_lines(text))
        else:
            sys.stdout.buffer.writelines(chunks)


def _answers(url: str) -> bool:
    with Client(url, key="", retries=0, timeout=10) as client:
        return client.is_alive()


@contextmanager
def opened(plays: bool, **options: Any) -> Iterator[Session]:
    stack = ExitStack()
    session = Session(stack, plays, **options)
    with exits.reporting(session.as_json, session.files.sources), stack:
        yield session


def command(
    group: typer.Typer,
    name: str | None = None,
    *,
    plays: bool = False,
    more: Mapping[str, Any] = {},
) -> Callable[[Command], Command]:
    """Registers a function of a `Session`. With `plays`, a server started for it has a worker.

    `more` has the hints of further options, which it takes by keyword.
    """
    shared = list(inspect.signature(Session).parameters.values())[2:]

    def register(function: Command) -> Command:
        def run(**given: Any) -> None:
            with opened(plays, **{each.name: given.pop(each.name) for each in shared}) as session:
                function(session, **given)

        own = list(inspect.signature(function).parameters.values())[1:]
        parameters = [each for each in own if each.kind != each.VAR_KEYWORD]
        for option, hint in more.items():
            parameters.append(shared[0].replace(name=option, default=None, annotation=hint))
        parameters += shared
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        run.__doc__ = function.__doc__
        group.command(name or function.__name__.replace("_", "-"))(run)
        return function

    return register
