"""Counter-based randomness: SplitMix64 (Steele, Lea and Flood, 2014), one counter per seat."""

import hashlib
from typing import Any

import numpy as np

from app.engine.kernels.compiler import inlined
from app.engine.kernels.state import Seat
from app.engine.kernels.structs import Floats, Ints

GAMMA = 0x9E3779B97F4A7C15 - 2**64
BITS = 53


def _scramble(counter: Any) -> Any:
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


_scramble_one = inlined(_scramble)


def key_of(text: str) -> int:
    """A one-way hash: the key says nothing of the text, or of the key of another."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def derive(keys: Ints, branch: Ints | int) -> Ints:
    """For each key, an unrelated one per branch. It is quick, but it can be undone."""
    counters = keys + np.multiply(branch, GAMMA, dtype=np.int64) + GAMMA
    derived: Ints = _scramble(counters.view(np.uint64)).view(np.int64)
    return derived


@inlined
def bits_at(key: int, position: int) -> int:
    """The 64 random bits at a position in a key's stream."""
    return int(np.int64(_scramble_one(np.uint64(key + position * GAMMA))))


@inlined
def unit(bits: int) -> float:
    """Random bits as a number in [0, 1)."""
    return (bits & ((1 << BITS) - 1)) / (1 << BITS)


@inlined
def scaled(bits: int, count: int) -> int:
    """The low 32 of some random bits as a whole number below `count`."""
    return ((bits & 0xFFFFFFFF) * count) >> 32


@inlined
def draw_bits(seat: Seat) -> int:
    seat.counter += GAMMA
    return bits_at(seat.counter, 0)


@inlined
def uniform(seat: Seat) -> float:
    return unit(draw_bits(seat))


@inlined
def below(seat: Seat, count: int) -> int:
    return scaled(draw_bits(seat), count)


@inlined
def weighted(seat: Seat, weights: Floats) -> int:
    """An index, drawn by weights that sum to 1."""
    mark, reached, index = uniform(seat), 0.0, 0
    # Counting, where a search would branch, spares a misprediction on every turn.
    for candidate in range(len(weights) - 1):
        reached += weights[candidate]
        index += mark >= reached
    return index


@inlined
def other_action(bits: int, action: int, actions: int) -> int:
    """What noise turns an action into."""
    other = scaled(bits, actions - 1)
    return other + (other >= action)
