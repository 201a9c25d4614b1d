"""Plays a tournament."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn
from typer import Argument, Option

from app.cli import files, group, options, terminal
from app.cli.conditions import CONDITION_OPTIONS
from app.cli.exits import Code, CommandError
from app.cli.results import show_standings
from app.cli.session import Session, command
from app.client import ClientError
from app.client.answers import Tournament
from app.client.requests import NewTournament
from app.client.tournaments import OnProgress

commands = group()


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """On stderr, if that is a terminal."""
    with Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        "{task.completed:,} turns",
        TimeRemainingColumn(),
        console=terminal.err,
        transient=True,
        redirect_stdout=False,
        disable=not terminal.err.is_terminal,
    ) as bar:
        task = bar.add_task("Waiting", total=None)

        def advance(tournament: Tournament) -> None:
            if done := tournament["progress"]["done"]:
                total = tournament["progress"]["total"]
                bar.update(task, description="Playing", completed=done, total=total)

        yield advance


def _from_file(session: Session, given: str) -> dict[str, Any]:
    """The tournament in the file, if that is what it holds."""
    found = session.files.object(Path(given)) if files.has_suffix(given, ".json") else {}
    if "players" not in found:
        return {}
    if not isinstance(found["players"], list):
        raise CommandError(f"{given}: players: this should be a list")
    for field in found.keys() - {"players", *NewTournament.__annotations__}:
        raise CommandError(f"{given}: {field}: there is no such field")
    return found


@command(commands, plays=True, more=CONDITION_OPTIONS)
def run(
    session: Session,
    players: Annotated[
        list[str],
        Argument(help="Names, and .py or .json strategies. The first may be a tournament's file."),
    ],
    opponent: Annotated[
        list[str] | None,
        Option(help="Each player meets it, in place of a round robin. Repeatable."),
    ] = None,
    game: options.Game = None,
    seed: options.Seed = None,
    failure_action: options.FailureAction = None,
    regret: Annotated[bool | None, Option(help="Play the extra matches for policy regret.")] = None,
    name: Annotated[str | None, Option(help="For the tournament.")] = None,
    public: options.Public = None,
    wait: options.Wait = True,
    **conditions: Any,
) -> None:
    """Options override a tournament's file. By default it is the Prisoner's Dilemma. Ctrl-C
    cancels it."""
    body = _from_file(session, players[0])
    body = body | options.given(
        players=[*body.get("players", ()), *map(session.files.strategy, players[bool(body) :])],
        opponents=session.files.strategies(opponent),
        game=session.files.game(game),
        **conditions,
        seed=seed,
        failure_action=failure_action,
        regret=regret,
        name=name,
        public=public,
    )
    session.plays = wait
    tournament = session.client.queue(**body)
    if not wait:
        session.done(tournament.read(), tournament.id)
        if session.has_own_server:
            session.note(f"`arena serve` or `arena tournaments wait {tournament.id}` will play it.")
        return
    try:
        with progress_bar() as advance:
            tournament.wait(advance)
    except KeyboardInterrupt:
        outcome = "was not cancelled"
        with suppress(ClientError):
            outcome = f"was {tournament.cancel()['status']}"
        raise CommandError(f"tournament {tournament.id} {outcome}", Code.INTERRUPTED) from None
    show_standings(session, tournament)
