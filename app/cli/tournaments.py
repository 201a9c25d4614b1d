"""Tournaments that have been asked for."""

from collections.abc import Mapping
from typing import Annotated, Literal

from typer import Option

from app.cli import group, options, terminal
from app.cli.results import show_standings
from app.cli.run import progress_bar
from app.cli.session import Session, command
from app.client.answers import Tournament

commands, tournaments = group(), group()
commands.add_typer(tournaments, name="tournaments")

Status = Literal["queued", "running", "finished", "failed", "cancelled"]


def _flat(tournament: Tournament) -> Mapping[str, object]:
    progress = "{done:,} of {total:,} turns".format_map(tournament["progress"])
    return {**tournament, "progress": progress}


@command(tournaments, "list")
def list_them(
    session: Session,
    status: Annotated[Status | None, Option(help="Only those in this state.")] = None,
    limit: options.Limit = 20,
) -> None:
    """List them, newest first."""
    found = session.first(session.client.tournaments(status), limit)
    rows = ({**each, "players": each["player_count"]} for each in found)
    session.show(found, lambda _: terminal.records(rows, "id", "name", "game", "players", "status"))


@command(tournaments)
def show(session: Session, tournament: options.TournamentId = options.LAST) -> None:
    """Show one's settings and progress."""
    found = options.tournament(session.client, tournament).read()
    session.show(found, lambda _: terminal.facts(_flat(found)))


@command(tournaments, plays=True)
def wait(session: Session, tournament: options.TournamentId = options.LAST) -> None:
    """Wait for one, and show its standings."""
    found = options.tournament(session.client, tournament)
    with progress_bar() as advance:
        found.wait(advance)
    show_standings(session, found)


@command(tournaments)
def cancel(session: Session, tournament: options.TournamentId) -> None:
    """Stop one."""
    found = options.tournament(session.client, tournament)
    session.done(found.cancel(), f"Cancelled tournament {found.id}.")


@command(tournaments)
def delete(session: Session, tournament: options.TournamentId) -> None:
    """Delete one, with all its results."""
    found = options.tournament(session.client, tournament)
    found.delete()
    session.done({"deleted": found.id}, f"Deleted tournament {found.id}.")
