"""Exact analyses of automata."""

from typing import Annotated

from typer import Argument

from app.cli import group, options, terminal
from app.cli.session import Session, command

commands, analyses = group(), group()
commands.add_typer(analyses, name="analyse")

Automaton = Annotated[str, Argument(help="A name or a .json file.")]


@command(analyses)
def long_run(
    session: Session,
    player: Automaton,
    opponent: Automaton,
    game: options.Game = None,
    noise: options.Noise = None,
) -> None:
    """What two automata earn per turn in the limit."""
    pair = session.files.strategy(player), session.files.strategy(opponent)
    settings = options.given(game=session.files.game(game), noise=noise)
    found = session.client.long_run(*pair, **settings)
    payoffs = dict(zip(("player's payoff", "opponent's payoff"), found["payoffs"], strict=True))
    session.show(found, lambda _: terminal.facts({**payoffs, **found}, "payoffs"))


@command(analyses)
def best_response(
    session: Session,
    opponent: Automaton,
    game: options.Game = None,
    turns: int = 200,
    noise: options.Noise = None,
) -> None:
    """The most that can be expected against an automaton."""
    against = session.files.strategy(opponent)
    settings = options.given(game=session.files.game(game), turns=turns, noise=noise)
    session.show(session.client.best_response(against, **settings), terminal.facts)
