"""Long-run averages of Markov chains by removing states (Grassmann, Taksar and Heyman).

Nothing is ever subtracted, so the answer is right however slowly the chain mixes. A state has a
duration, the rewards collected over it, and flows to other states; scaling all three by the same
factor changes nothing. Removing a state hands its share of each to the states that lead to it.

Leaving a 300-state counter can have a chance of 1e-600, so a number here is a fraction and a
separate power of two. Nothing overflows, and nothing rounds to zero.
"""

import heapq
import math

import numpy as np
from numba.extending import register_jitable
from scipy import sparse

from app.analysis.exact.budget import Budget, footprint, too_slow
from app.analysis.exact.compiled import compiled
from app.analysis.exact.graphs import Indices
from app.engine.kernels import Floats, Ints

# A step changes an exponent by at most 2,044, so 32 bits hold those of a million states.
MOST_STATES = 1_000_000
_BYTES_AN_ENTRY = 16
_WORK_BETWEEN_PAUSES = 5_000_000
_WORK_OF_A_VISIT = 30
_ABSENT = -(2**62)
_NEGLIGIBLE = 128
_HALVINGS = np.append(np.ldexp(1.0, -np.arange(_NEGLIGIBLE)), 0)


def most_entries(chain: sparse.csr_array, budget: Budget) -> int:
    """How many numbers the rows of the removed states may hold."""
    return max(0, budget.room - footprint(chain, per_state=90, per_flow=10)) // _BYTES_AN_ENTRY


def averages(flows: sparse.csr_array, totals: Floats, order: Indices, budget: Budget) -> Floats:
    """Each class's rewards over its duration, from a row a state: its duration, then its rewards.

    `order` lists whole recurrent classes, one after another, each in the order of removal.
    """
    size, width = len(order), len(order) + totals.shape[1]
    place = np.zeros(len(totals), np.int32)
    place[order] = np.arange(size)
    room = min(most_entries(flows, budget), size * width)
    chain = flows.indptr.astype(np.int32), flows.indices.astype(np.int32, copy=False), flows.data
    removed = np.empty(room, np.int32), np.empty(room), np.empty(room, np.int32)
    row = np.zeros(width), np.full(width, _ABSENT), np.empty(width, np.int32)
    starts, found = np.zeros(size + 1, np.int32), np.empty((size, totals.shape[1] - 1))
    state = classes = 0
    while state < size:
        state, classes, work = _remove(
            chain, totals, order, place, starts, removed, row, found, state, classes
        )
        if state < 0:
            raise too_slow()
        budget.spend(work)
    return found[:classes]


@register_jitable  # type: ignore[untyped-decorator]
def _halved(fraction: float, times: int) -> float:
    return fraction * float(_HALVINGS[np.uint32(min(times, _NEGLIGIBLE))])


@compiled
def _remove(
    chain: tuple[Indices, Indices, Floats],
    totals: Floats,
    order: Indices,
    place: Indices,
    starts: Indices,
    removed: tuple[Indices, Floats, Indices],
    row: tuple[Floats, Ints, Indices],
    found: Floats,
    state: int,
    classes: int,
) -> tuple[int, int, int]:
    """Remove states for a while. Returns the next (−1 for lack of room), classes and work done.

    A state's row has its flows, by place in the order, and then its totals. A flow to a removed
    state is replaced by that state's row, which is kept in `removed` per unit of flow out.
    """
    first_flows, heads, flows = chain
    columns, fractions, exponents = removed
    row_fractions, row_exponents, later = row
    size, work = len(order), 0
    earlier = [np.int64(0)][:0]  # numba needs the type

    def add(column: int, fraction: float, exponent: int, count: int) -> int:
        cell = np.uint32(column)
        held = row_exponents[cell]
        row_exponents[cell] = top = max(held, exponent)
        row_fractions[cell] = _halved(row_fractions[cell], top - held) + _halved(
            fraction, top - exponent
        )
        if held == _ABSENT:
            if column < state:
                heapq.heappush(earlier, np.int64(column))
            else:
                later[count] = column
                count += 1
        return count

    while state < size and work < _WORK_BETWEEN_PAUSES:
        source, count = order[state], 0
        for flow in range(first_flows[source], first_flows[source + 1]):
            fraction, exponent = math.frexp(flows[flow])
            count = add(place[heads[flow]], fraction, exponent, count)
        for total in range(totals.shape[1]):
            fraction, exponent = math.frexp(totals[source, total])
            if fraction:
                count = add(size + total, fraction, exponent, count)
        while earlier:
            via = heapq.heappop(earlier)
            share, power = math.frexp(row_fractions[via])
            power += row_exponents[via]
            row_exponents[via] = _ABSENT
            # An unsigned index spares numba's test for a negative one.
            for entry in range(np.uint32(starts[via]), np.uint32(starts[via + 1])):
                fraction, exponent = share * fractions[entry], power + exponents[entry]
                count = add(columns[entry], fraction, exponent, count)
            work += _WORK_OF_A_VISIT + starts[via + 1] - starts[via]

        out, top, end = 0.0, _ABSENT, starts[state]
        for column in later[:count]:
            if state < column < size:
                top = max(top, row_exponents[column])
        for column in later[:count]:
            if state < column < size:
                out += _halved(row_fractions[column], top - row_exponents[column])
        if not out:  # the last of its class, whose rows are no longer needed
            for total in range(1, totals.shape[1]):
                power = max(row_exponents[size + total] - row_exponents[size], -2_000)
                ratio = row_fractions[size + total] / row_fractions[size]
                found[classes, total - 1] = math.ldexp(ratio, power)
            classes, end = classes + 1, 0
        if end + count > len(columns):
            return -1, classes, work
        for column in later[:count]:
            if out and column != state and row_fractions[column]:
                fractions[end], exponent = math.frexp(row_fractions[column] / out)
                columns[end], exponents[end] = column, exponent + row_exponents[column] - top
                end += 1
            row_fractions[column], row_exponents[column] = 0, _ABSENT
        work += _WORK_OF_A_VISIT * count
        state += 1
        starts[state] = end
    return state, classes, work
