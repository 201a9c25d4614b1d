"""Replays a match to look inside its learners as it goes."""

from contextlib import closing

import numpy as np

from app.engine.kernels import Floats, Ints
from app.engine.learners.panel import Panel
from app.engine.planning import Schedule, Tile
from app.engine.playing.play import Play


def trace(
    schedule: Schedule, row: int, column: int, repetition: int, turns: Ints
) -> list[dict[str, Floats] | None]:
    """For each seat that holds a learner, its figures by turn and expert as it chose on `turns`."""
    blueprints = [
        side.blueprints[number] for side, number in zip(schedule.sides, (row, column), strict=True)
    ]
    tile = Tile(range(row, row + 1), range(column, column + 1), range(repetition, repetition + 1))
    frames: list[list[dict[str, Floats]]] = [[], []]
    with closing(Play(schedule, tile)) as play:
        for turn in turns.tolist():
            for _ in play.chunks(turn + 1):
                pass
            start = play.tile_state.memory_starts[0] + len(schedule.match_state)
            for seen, blueprint in zip(frames, blueprints, strict=True):
                if isinstance(blueprint.state, Panel):
                    seen.append(blueprint.state.as_in(play.tile_state.memory[start:]).trace())
                start += len(blueprint.block)
    return [
        {name: np.array([frame[name] for frame in seen]) for name in seen[0]} if seen else None
        for seen in frames
    ]
