"""Gambit's normal-form files, in their payoff and outcome forms."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from app.errors import InvalidError
from app.formats.decoding import decode
from app.formats.names import action_names
from app.formats.text import DECIMAL, WHOLE, refusal_at, shown, too_large
from app.limits import ACTIONS, MAGNITUDE, Limit

_TOKEN = re.compile(r'[\s,]*+("(?:[^"\\]++|\\.)*+"|[{}"]|[^\s,{}"]*+)', re.DOTALL)
_RATIONAL = re.compile(r"([+-]?[0-9]{1,300})/([0-9]{1,300})")
_ESCAPE = re.compile(r'\\(["\\])')
_PLAYERS = Limit(100, "players")
_OUTCOMES = Limit(ACTIONS.most**2, "outcomes")

Item = TypeVar("Item")


def read_nfg(data: bytes) -> dict[str, Any]:
    """`{"game", "notes"}`: the matrix game in a two-player .nfg file."""
    text, assumed = decode(data)
    tokens = _Tokens(text)
    tokens.expect("NFG")
    tokens.expect("1")
    tokens.expect("R", "D")
    tokens.string()
    start = tokens.offset
    players = len(tokens.braced(tokens.string, _PLAYERS))
    if players != 2:
        raise tokens.refusal(f"a matrix game has 2 players, and this file has {players}", start)

    tokens.expect("{")
    rows, row_notes = action_names(_labels(tokens), "the row player's action")
    columns, column_notes = action_names(_labels(tokens), "the column player's action")
    tokens.expect("}")
    if tokens.next.startswith('"'):
        tokens.string()

    read_cells = _outcome_form if tokens.next == "{" else _payoff_form
    cells = read_cells(tokens, len(rows), len(columns))
    # The row player's action varies fastest.
    payoffs = [cells[row :: len(rows)] for row in range(len(rows))]
    game = {"kind": "matrix", "actions": [rows, columns], "payoffs": payoffs}
    return {"game": game, "notes": assumed + row_notes + column_notes}


def write_nfg(game: Mapping[str, Any], title: str) -> str:
    """A matrix game in the payoff form, which reads back to the same names and numbers."""
    if game["kind"] != "matrix":
        raise InvalidError(f"only a matrix game has a .nfg form, and this one is {game['kind']}")
    rows, columns = (" ".join(map(_quoted, names)) for names in game["actions"])
    lines = [
        f'NFG 1 R {_quoted(title)} {{ "Row" "Column" }}',
        "",
        f"{{ {{ {rows} }}",
        f"{{ {columns} }}",
        "}",
        '""',
        "",
    ]
    for column in zip(*game["payoffs"], strict=True):
        lines.append(" ".join(_written(payoff) for cell in column for payoff in cell))
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _written(payoff: float) -> str:
    return format(Decimal(str(payoff)), "f").removesuffix(".0")


class _Tokens:
    """The file's words, strings and braces, read one ahead. `next` is empty at the end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._matches = _TOKEN.finditer(text)
        self.next = ""
        self.offset = 0
        self.take()

    def take(self) -> str:
        taken = self.next
        if match := next(self._matches, None):
            self.next, self.offset = match[1], match.start(1)
        if self.next == '"':
            raise self.refusal("this quotation mark is never closed")
        return taken

    def refusal(self, cause: str, offset: int | None = None) -> InvalidError:
        return refusal_at(cause, self.text, self.offset if offset is None else offset)

    def unexpected(self, wanted: str) -> InvalidError:
        found = shown(self.next) if self.next else "the end of the file"
        return self.refusal(f"expected {wanted}, found {found}")

    def expect(self, *words: str) -> None:
        if self.next not in words:
            raise self.unexpected(" or ".join(map(repr, words)))
        self.take()

    def string(self) -> str:
        if not self.next.startswith('"'):
            raise self.unexpected("text in double quotes")
        return _ESCAPE.sub(lambda escape: escape[1], self.take()[1:-1])

    def whole(self, least: int, most: int, what: str) -> int:
        if not (WHOLE.fullmatch(self.next) and least <= int(self.next) <= most):
            raise self.unexpected(f"{what} from {least} to {most}")
        return int(self.take())

    def payoff(self) -> float:
        if DECIMAL.fullmatch(self.next):
            value = float(self.next)
        elif not (rational := _RATIONAL.fullmatch(self.next)):
            raise self.unexpected("a payoff such as 3, -0.5 or 2/3")
        elif int(rational[2]) == 0:
            raise self.refusal(f"{shown(self.next)} divides by zero")
        else:
            value = int(rational[1]) / int(rational[2])
        if abs(value) > MAGNITUDE.most:
            raise self.refusal(too_large(self.next))
        self.take()
        return value

    def braced(self, read: Callable[[], Item], limit: Limit) -> list[Item]:
        self.expect("{")
        items: list[Item] = []
        while self.next != "}":
            if len(items) == limit.most:
                raise self.refusal(f"this is past the limit of {limit.most:,} {limit.of}")
            items.append(read())
        self.take()
        return items

    def rest(self, read: Callable[[], Item], count: int, need: str) -> list[Item]:
        """Exactly `count` items, which end the file."""
        items: list[Item] = []
        while self.next and len(items) < count:
            items.append(read())
        if len(items) < count:
            raise self.refusal(f"{need}, and the file ends after {len(items)}")
        if self.next:
            raise self.refusal(f"{need}, and the file has more, starting with {shown(self.next)}")
        return items


def _labels(tokens: _Tokens) -> list[str]:
    if tokens.next != "{":
        count = tokens.whole(1, ACTIONS.most, "a number of actions")
        return [str(number) for number in range(1, count + 1)]
    start = tokens.offset
    labels = tokens.braced(tokens.string, ACTIONS)
    if not labels:
        raise tokens.refusal("a player needs at least one action", start)
    return labels


def _payoff_form(tokens: _Tokens, rows: int, columns: int) -> list[list[float]]:
    count = 2 * rows * columns
    numbers = tokens.rest(tokens.payoff, count, f"a {rows}×{columns} game needs {count} payoffs")
    return [numbers[first : first + 2] for first in range(0, count, 2)]


def _outcome_form(tokens: _Tokens, rows: int, columns: int) -> list[list[float]]:
    def outcome() -> tuple[float, float]:
        tokens.expect("{")
        tokens.string()
        payoffs = tokens.payoff(), tokens.payoff()
        tokens.expect("}")
        return payoffs

    outcomes = [(0.0, 0.0), *tokens.braced(outcome, _OUTCOMES)]
    chosen = tokens.rest(
        lambda: tokens.whole(0, len(outcomes) - 1, "an outcome's number"),
        rows * columns,
        f"a {rows}×{columns} game needs {rows * columns} outcome numbers",
    )
    return [list(outcomes[number]) for number in chosen]
