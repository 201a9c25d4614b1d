"""A tournament's payoffs, outcomes and evolution."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from rich.console import Group, RenderableType
from typer import Option

from app.cli import group, options, terminal
from app.cli.session import Session, command
from app.client.answers import Outcomes, Replicator

commands, evolution = group(), group()
commands.add_typer(evolution, name="evolution")

LEADERS, TIMES_SHOWN = 8, 5

Top = Annotated[int, Option(min=0, help="Only so many of the leaders, or with 0 all.")]
Players = Annotated[
    list[str] | None, Option("--player", help="One to take in place of the leaders. Repeatable.")
]


def _grid(
    title: str, rows: Sequence[str], columns: Sequence[str], cells: Iterable[Sequence[object]]
) -> RenderableType:
    named = ([name, *row] for name, row in zip(rows, cells, strict=True))
    return Group(terminal.line((title, "bold")), "", terminal.table(["", *columns], named))


def _chances(rows: Iterable[Sequence[float]]) -> list[list[terminal.Figure]]:
    """Each is written alone, since they span too many powers of ten to share their decimals."""
    return [[terminal.Figure(terminal.shown(chance)) for chance in row] for row in rows]


@command(commands)
def payoffs(
    session: Session, tournament: options.TournamentId = options.LAST, top: Top = LEADERS
) -> None:
    found = options.tournament(session.client, tournament).payoffs(top or None)
    title = "Each row's score per turn against each column"
    places = terminal.decimals(*zip(*found["mean"], strict=True))
    means = ([terminal.figure(mean, places) for mean in row] for row in found["mean"])
    session.show(found, lambda _: _grid(title, found["rows"], found["columns"], means))


def _outcomes_view(found: list[Outcomes]) -> RenderableType:
    seen = list(dict.fromkeys(outcome for item in found for outcome in item["outcomes"]))
    rows = (
        [item["name"], item["seat"], item["cooperation_rate"], *map(item["outcomes"].get, seen)]
        for item in found
    )
    return terminal.table(["Name", "Seat", "Cooperation rate", *seen], rows)


@command(commands)
def outcomes(
    session: Session,
    tournament: options.TournamentId = options.LAST,
    player: Annotated[str | None, Option(help="Only this player's.")] = None,
    opponent: Annotated[str | None, Option(help="Only against this opponent.")] = None,
    limit: options.Limit = 0,
) -> None:
    """Each is a share of the player's turns, with its own action first.
    --json adds its openings, and its replies to each outcome."""
    played = options.tournament(session.client, tournament)
    session.show(session.first(played.outcomes(player, opponent), limit), _outcomes_view)


def _replicator_view(found: Replicator) -> RenderableType:
    last = len(found["times"]) - 1
    points = sorted({last * step // (TIMES_SHOWN - 1) for step in range(TIMES_SHOWN)})
    times = [f"time {found['times'][point]:.4g}" for point in points]
    shares = list(zip(*(found["shares"][point] for point in points), strict=True))
    return _grid("Shares of the population", found["names"], times, _chances(shares))


@command(evolution)
def replicator(
    session: Session,
    tournament: options.TournamentId = options.LAST,
    players: Players = None,
    top: Top = 0,
    duration: Annotated[float | None, Option(help="The time to follow it for.")] = None,
) -> None:
    """Shares of an infinite population through time."""
    played = options.tournament(session.client, tournament)
    session.show(played.replicator(players, top=top or None, duration=duration), _replicator_view)


@command(evolution)
def fixation(
    session: Session,
    tournament: options.TournamentId = options.LAST,
    players: Players = None,
    top: Top = LEADERS,
    population: int | None = None,
    selection: Annotated[float | None, Option(help="Fitness is exp(selection * payoff).")] = None,
) -> None:
    """The chance that one mutant takes over, in the Moran process."""
    found = options.tournament(session.client, tournament).fixation(
        players, top=None if players else top or None, population=population, selection=selection
    )
    title = f"The chance that a row takes over a column; {found['neutral']:.4g} is neutral"
    names = found["names"]
    session.show(found, lambda _: _grid(title, names, names, _chances(found["probabilities"])))
