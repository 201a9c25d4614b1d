"""The built-in games."""

from dataclasses import dataclass

from app.engine.games import Matrix


@dataclass(frozen=True)
class BuiltInGame:
    description: str
    definition: Matrix


def _game(description: str, actions: str, rows: list[list[tuple[int, int]]]) -> BuiltInGame:
    payoffs = [[[float(payoff) for payoff in cell] for cell in row] for row in rows]
    return BuiltInGame(description, Matrix(actions=[actions.split()] * 2, payoffs=payoffs))


GAMES = {
    "prisoners-dilemma": _game(
        "Defecting pays more whatever the other does, yet both gain if both cooperate.",
        "C D",
        [[(3, 3), (0, 5)], [(5, 0), (1, 1)]],
    ),
    "matching-pennies": _game(
        "The row player loses 1 when the coins match, and wins 1 when they differ.",
        "H T",
        [[(-1, 1), (1, -1)], [(1, -1), (-1, 1)]],
    ),
    "rock-paper-scissors": _game(
        "Paper beats rock, scissors beat paper, and rock beats scissors.",
        "R P S",
        [[(0, 0), (-1, 1), (1, -1)], [(1, -1), (0, 0), (-1, 1)], [(-1, 1), (1, -1), (0, 0)]],
    ),
    "chicken": _game(
        "Driving straight wins against a swerve, and is a disaster against itself.",
        "Swerve Straight",
        [[(0, 0), (-1, 1)], [(1, -1), (-10, -10)]],
    ),
    "stag-hunt": _game(
        "The stag pays best but takes two hunters. A hare is safe.",
        "Stag Hare",
        [[(4, 4), (0, 3)], [(3, 0), (3, 3)]],
    ),
    "battle-of-the-sexes": _game(
        "Both want to go out together, but the row prefers the opera and the column football.",
        "Opera Football",
        [[(3, 2), (0, 0)], [(0, 0), (2, 3)]],
    ),
    "shapley": _game(
        "Rock-paper-scissors in which losing costs nothing. Fictitious play cycles in it for ever.",
        "R P S",
        [[(0, 0), (0, 1), (1, 0)], [(1, 0), (0, 0), (0, 1)], [(0, 1), (1, 0), (0, 0)]],
    ),
}
