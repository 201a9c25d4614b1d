"""A setup, checked and made ready to play: who sits where, who meets whom, and for how long."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app import limits
from app.engine.definitions import Blueprint, Expert
from app.engine.games import COLUMN, ROW, SEATS, SeatView
from app.engine.kernels import Block, Ints, join, pack
from app.engine.kernels.randomness import BITS
from app.engine.planning.conditions import DEFAULT_TURNS
from app.engine.planning.kinds import Named
from app.engine.planning.luck import StreamKeys, length_bits, side_keys
from app.engine.planning.setup import Setup
from app.engine.planning.side import Entrant, Side
from app.engine.results import Bench, Layout
from app.engine.strategies.python import LEAST_IN_A_TRIAL, try_out
from app.errors import InvalidError, at
from app.pacing import MIB, budget


class Schedule:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.entrants = _entrants(setup)
        self.lengths = _lengths(setup, self.entrants)
        self.known_turns = None if setup.prob_end else int(self.lengths[0])
        """The length of a match, unless players are not told it."""
        row, column = setup.game.views(setup.noise, self.known_turns)
        if column.reveals_costs and setup.opponents is None:
            raise InvalidError("a cost game needs opponents, which reveal the costs", "opponents")

        everyone, players = range(len(self.entrants)), len(setup.players)
        if setup.opponents is not None:
            rows = Side(row, self.entrants, everyone[:players], share_luck=True)
            self.sides = rows, Side(column, self.entrants, everyone[players:])
        else:
            rows = Side(row, self.entrants, everyone)
            self.sides = rows, rows if row is column else Side(column, self.entrants, everyone)
        for side in self.sides:
            if setup.failure_action is not None:
                with at("failure_action"):
                    side.view.action(setup.failure_action)

        self.layout = self._lay_out()
        self.match_state = pack(setup.game.match_state(setup.noise))

    @cached_property
    def bytes(self) -> int:
        """Roughly what it holds in memory. A definition can be far larger than its tables."""
        tables = sum(side.view.built.bytes for side in set(self.sides))
        definitions = 18 * tables
        if definitions > 32 * MIB:
            # Large tables may have been unfolded from a few words.
            definitions = min(definitions, 12 * len(self.setup.model_dump_json()))
        # Only play needs `meets`, and it is refused past this size.
        return definitions + 2 * tables + 2 * min(math.prod(self._shape), limits.PAIRINGS.most)

    @property
    def has_programs(self) -> bool:
        return any(side.has_programs.any() for side in self.sides)

    def try_out_programs(self) -> None:
        """Refuse those that fail at once, and price the others by what they were seen to spend."""
        for side in dict.fromkeys(self.sides):
            for number in np.flatnonzero(side.has_programs).tolist():
                # An expert that plays alone comes after its learner, and has passed with it.
                place = self.entrants[number].place if number < len(self.entrants) else ()
                with at(*place, "definition"):
                    blueprint = side.blueprints[number]
                    measured = _try_out(blueprint, side.view, self.lengths.mean())
                    side.nanoseconds[number] = blueprint.nanoseconds + measured

    def _lay_out(self) -> Layout:
        setup, (rows, columns) = self.setup, self.sides
        count = len(setup.players)
        numbers = {self.entrants[number].named.name: number for number in range(count)}

        def number_of(name: str, *place: str | int) -> int:
            if name not in numbers:
                raise InvalidError(f"{name!r} is not one of the players", *place)
            return numbers[name]

        edges = [
            (number_of(one, "edges", index, 0), number_of(other, "edges", index, 1))
            for index, (one, other) in enumerate(setup.edges or [])
        ]
        opponents = range(count, len(self.entrants))
        oblivious = [
            number
            for number in opponents
            if columns.view.reveals_costs and not self.entrants[number].named.definition.reacts
        ]
        all_oblivious = bool(oblivious) and len(oblivious) == len(opponents)
        row_benches = self._benches(rows, setup.regret, all_oblivious)
        return Layout(
            names=[entrant.named.name for entrant in self.entrants],
            players=[numbers[player.name] for player in setup.players],
            opponents=list(opponents) if opponents else None,
            edges=edges or None,
            newcomers=[numbers[name] for name in setup.newcomers or []] or None,
            repetitions=setup.repetitions,
            symmetric=rows is columns,
            policy_regret=setup.regret,
            forgiving=setup.failure_action is not None,
            actions=(list(rows.view.actions), list(columns.view.actions)),
            payoffs=None if rows.view.payoffs is None else rows.view.payoffs.tolist(),
            benches=(
                row_benches,
                {} if rows is columns else self._benches(columns, setup.regret and not opponents),
            ),
            oblivious=oblivious,
        )

    @staticmethod
    def _benches(side: Side, regret: bool, all_oblivious: bool = False) -> dict[int, Bench]:
        def alone(learner: int, experts: Sequence[Expert]) -> list[int | None]:
            # Against fixed costs, fixed advice costs alone what it did on the bench, but for
            # rounding. A lone expert plays all the same, since rounding would be all the regret.
            booked = all_oblivious and len(experts) > 1
            return [
                side.stand_in(learner, expert) if regret and (expert.reacts or not booked) else None
                for expert in experts
            ]

        return {
            number: Bench(
                names=[expert.name for expert in blueprint.experts],
                alone=alone(number, blueprint.experts),
            )
            for number, blueprint in list(side.blueprints.items())
            if blueprint.experts
        }

    @property
    def _shape(self) -> tuple[int, int]:
        rows, columns = self.sides
        return len(rows), len(self.entrants) if rows is columns else len(columns)

    @cached_property
    def meets(self) -> NDArray[np.bool_]:
        """The layout's pairings, and those of the experts that play alone."""
        layout, count = self.layout, len(self.entrants)
        limits.PAIRINGS.check(math.prod(self._shape))
        meets = np.zeros(self._shape, np.bool_)
        meets[:count, :count] = layout.meets
        for side, table in ((ROW, meets), (COLUMN, meets.T)):
            for learner, bench in layout.benches[side].items():
                alone = [number for number in bench.alone if number is not None]
                table[alone, :count] |= layout.rivals(learner, side)
        return meets

    def repeats_itself(self, rows: Ints, columns: Ints) -> NDArray[np.bool_]:
        """Whether all the repetitions of these pairings are one and the same match."""
        if self.setup.involve_chance:
            return np.zeros(np.broadcast(rows, columns).shape, np.bool_)
        return self.sides[ROW].deterministic[rows] & self.sides[COLUMN].deterministic[columns]

    def turn_nanoseconds(self, rows: Ints, columns: Ints) -> NDArray[np.float64]:
        with_referee = self.sides[ROW].nanoseconds[rows] + self.setup.game.nanoseconds()
        return with_referee + self.sides[COLUMN].nanoseconds[columns]

    @cached_property
    def keys(self) -> tuple[StreamKeys, StreamKeys]:
        seed, (rows, columns) = self.setup.seed, self.sides
        first = side_keys(seed, SEATS[ROW], rows.identities)
        if rows is columns:
            return first, first
        return first, side_keys(seed, SEATS[COLUMN], columns.identities)

    @cached_property
    def pool(self) -> tuple[Block, Ints, Ints]:
        """The blocks of both sides, and where each row's and each column's begins."""
        (rows, row_starts), (columns, column_starts) = (side.pool for side in self.sides)
        if self.layout.symmetric:
            return rows, row_starts, column_starts
        return join([rows, columns]), row_starts, column_starts + len(rows)


def _try_out(blueprint: Blueprint, view: SeatView, turns: float) -> float:
    """The nanoseconds a turn that its programs take, beyond what simple ones would."""
    nanoseconds, size = 0.0, 0
    for _, source in blueprint.programs:
        trial = try_out(source, view)
        measured = trial.nanoseconds_a_move + trial.nanoseconds_to_start / turns
        nanoseconds += max(measured - LEAST_IN_A_TRIAL, 0)
        if (size := size + trial.bytes) > budget.most:
            raise InvalidError(
                f"its programs need more than the {budget.most // MIB} MiB of memory that this "
                "server gives to one match"
            )
    return nanoseconds


def _entrants(setup: Setup) -> list[Entrant]:
    def listed(field: str, roster: list[Named]) -> dict[str, Entrant]:
        entrants: dict[str, Entrant] = {}
        for index, named in enumerate(roster):
            if named.name in entrants:
                raise InvalidError(f"two entrants are named {named.name!r}", field, index)
            entrants[named.name] = Entrant(named, (field, index))
        return entrants

    players, opponents = (
        listed("players", setup.players),
        listed("opponents", setup.opponents or []),
    )
    limits.ENTRANTS.check(len(players) + len(opponents), "players")
    limits.SCORES.check((len(players) + len(opponents)) * setup.repetitions, "repetitions")
    if not opponents:
        # Seats go by name, so that the order of the roster changes nothing.
        return [players[name] for name in sorted(players)]
    if setup.edges is not None:
        raise InvalidError("give either edges or opponents, not both", "edges")
    for name, opponent in opponents.items():
        player = players.get(name)
        if player and player.named.definition.fingerprint != opponent.named.definition.fingerprint:
            raise InvalidError(f"two different entrants are named {name!r}", *opponent.place)
    return [*players.values(), *opponents.values()]


def _lengths(setup: Setup, entrants: list[Entrant]) -> Ints:
    """The number of turns in each repetition."""
    finite = [
        (turns, e) for e in entrants if (turns := e.named.definition.most_turns()) is not None
    ]
    if setup.prob_end:
        bits = length_bits(setup.seed, setup.repetitions)
        survival = 1 - (bits & (2**BITS - 1)) / 2**BITS
        rate = math.log1p(-setup.prob_end) if setup.prob_end < 1 else -math.inf
        drawn = np.minimum(
            1 + np.floor(np.log(survival) / min(rate, -1e-30)), setup.turns or math.inf
        )
        limits.TURNS.check(drawn.max(), "prob_end")
        lengths: Ints = drawn.astype(np.int64)
    else:
        default = max((turns for turns, _ in finite), default=DEFAULT_TURNS)
        lengths = np.full(setup.repetitions, setup.turns or default)
    for turns, entrant in finite:
        if turns < (needed := setup.turns or lengths.max()):
            cause = f"{entrant.named.name!r} has {turns} rows, but a match has up to {needed} turns"
            raise InvalidError(f"{cause}: set `turns` to {turns} or fewer", *entrant.place)
    return lengths
