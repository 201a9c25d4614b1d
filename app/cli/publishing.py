"""Makes things public, or private again."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

from typer import Option

from app.cli import group, options, terminal
from app.cli.definitions import Owner
from app.cli.exits import CommandError
from app.cli.session import Session, command
from app.client import Client, RefusedError

commands, publishing = group(), group()
commands.add_typer(publishing, name="publish")

Undo = Annotated[bool, Option("--undo", help="Make it private again.")]
Change = tuple[str, Callable[[], object]]


def _done(session: Session, answer: object, thing: str, undo: bool) -> None:
    session.done(answer, f"The {thing} is {'private' if undo else 'public'}.")


@command(publishing)
def tournament(
    session: Session, tournament: options.TournamentId = options.LAST, undo: Undo = False
) -> None:
    """List it for everyone, with its owner, definitions, prints and errors."""
    found = options.tournament(session.client, tournament)
    _done(session, found.publish(not undo), f"tournament {found.id}", undo)


@command(publishing)
def game(session: Session, name: str, owner: Owner = None, undo: Undo = False) -> None:
    """Let anyone read and use it."""
    _done(session, session.client.games.publish(name, not undo, owner=owner), f"game {name}", undo)


@command(publishing)
def strategy(session: Session, name: str, owner: Owner = None, undo: Undo = False) -> None:
    """Let anyone read and use it."""
    stored = session.client.strategies.publish(name, not undo, owner=owner)
    _done(session, stored, f"strategy {name}", undo)


@command(publishing)
def contest(session: Session, name: options.ContestName, undo: Undo = False) -> None:
    """Let anyone see a class's contest. Its entries and its entrants' names stay secret."""
    changed = session.client.contest(name).change(public=not undo)
    if changed["class_name"] is None:
        session.done(changed, f"The contest {name} has no class, so anyone sees it.")
    else:
        _done(session, changed, f"contest {name}", undo)


def _private_things(client: Client, everyones: bool) -> Iterator[Change]:
    me = client.whoami()
    for each in client.tournaments(mine=not everyones):
        if not each["public"]:
            yield f"tournament {each['id']}", client.tournament(each["id"]).publish
    for thing, shelf in (("game", client.games), ("strategy", client.strategies)):
        for stored in shelf.search():
            name, owner = stored["name"], stored["owner_id"]
            if not stored["public"] and (everyones or owner == me["id"]):
                yield f"{thing} {name}", partial(shelf.publish, name, owner=owner)
    for shown in client.contests(mine=not everyones):
        if shown["class_name"] and not shown["public"]:
            yield (
                f"contest {shown['name']}",
                partial(client.contest(shown["name"]).change, public=True),
            )


@command(publishing, "all")
def publish_all(
    session: Session,
    everyones: Annotated[
        bool, Option("--every-owner", help="For an admin: what others have stored too.")
    ] = False,
    yes: options.Yes = False,
) -> None:
    """Publish all your tournaments, games, strategies and contests."""
    waiting, published = list(_private_things(session.client, everyones)), 0
    whose = "every owner's" if everyones else "your"
    options.confirm(f"Publish {whose} {len(waiting):,} private things, sources included?", yes)
    # A learner is refused until its experts are public, so what was refused is tried again.
    while waiting:
        refused: dict[Change, RefusedError] = {}
        for change in waiting:
            try:
                change[1]()
            except RefusedError as refusal:
                refused[change] = refusal
        if len(refused) == len(waiting):
            for (thing, _), cause in refused.items():
                terminal.note(f"The {thing} stays private: {cause}")
            raise CommandError(f"{published:,} were published, and {len(refused):,} refused")
        published, waiting = published + len(waiting) - len(refused), list(refused)
    session.done({"published": published}, f"Published {published:,}.")
