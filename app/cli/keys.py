"""Keys, singly or for a class."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from app.cli import files, group, options, terminal
from app.cli.exits import CommandError
from app.cli.session import Session, command
from app.client import address
from app.client.answers import IssuedKey

commands, keys = group(), group()
commands.add_typer(keys, name="keys")

KeyId = Annotated[str, Argument(help="As `arena keys list` shows it.")]


def show_issued(session: Session, key: IssuedKey) -> None:
    """Only the key goes to stdout, so that a shell can capture it."""
    session.note(f"The key of {key['name']} (id {key['id']}), for ARENA_KEY. It is shown once:")
    if session.as_json:
        session.done(key, "")
    else:
        print(terminal.safe(key["key"]))


@command(keys)
def create(
    session: Session, name: str, role: Literal["entrant", "organiser", "admin"] = "entrant"
) -> None:
    """Make a key. Only an admin may."""
    show_issued(session, session.client.keys.create(name, role))


@command(keys, "class")
def for_class(
    session: Session,
    name: Annotated[str, Argument(help="The class's name.")],
    file: Annotated[Path, Argument(help="A name on each line, or a class list in CSV.")],
    output: options.Output = None,
    column: Annotated[
        list[str] | None, Option(help="A heading of the names' columns. Repeatable.")
    ] = None,
    delimiter: Annotated[str | None, Option(help="One of , ; | tab")] = None,
) -> None:
    """Make a key for each student without one, as CSV."""
    delimiter = options.delimiter(delimiter)
    if session.as_json and not output:
        names = files.text(file)
        with files.about(file):
            session.done(session.client.keys.for_class(name, names, column, delimiter), "")
        return
    data = files.read(file)
    if output and os.path.lexists(output):
        raise CommandError(f"{output} exists, and keys in it could not be shown again")
    notes: list[str] = []

    def made() -> Iterator[bytes]:
        """Lazily, so that no key is made unless the file can be opened."""
        keys = session.client.keys
        yield keys.for_class_as_csv(name, data, column, delimiter, on_note=notes.append)
        for note in notes:
            session.note(f"{file}: {note}")
        if address.is_loopback(address.parse(session.client.url)):
            session.note("The links name this machine. For a class, set ARENA_URL to a public one.")

    with files.about(file):
        session.write(made(), output, private=True, notes=notes)


@command(keys, "list")
def list_them(
    session: Session,
    class_name: Annotated[str | None, Option("--class", help="Only this class's.")] = None,
    limit: options.Limit = 0,
) -> None:
    """List the keys that you have made."""
    found = session.first(session.client.keys.list(class_name), limit)
    fields = ("id", "name", "role", "class_name", "student_id", "revoked_at")
    session.show(found, lambda _: terminal.records(found, *fields))


@command(keys)
def rotate(session: Session, id: KeyId) -> None:
    """Replace a lost key. Its holder keeps their entries."""
    show_issued(session, session.client.keys.rotate(id))


@command(keys)
def revoke(session: Session, id: KeyId) -> None:
    """Revoke a key. What it has made stays."""
    session.client.keys.revoke(id)
    session.done({"revoked": id}, f"Revoked key {id}.")


@command(keys)
def whoami(session: Session) -> None:
    """Show whose key you are using."""
    session.show(session.client.whoami(), terminal.facts)
