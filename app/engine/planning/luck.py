"""From a tournament's seed to the key of each stream of randomness.

Each purpose takes a one-way hash of the seed, so a stream that is recovered says nothing of the
seed or of another purpose. Hashing is dear, so it is done for each entrant, and a pairing's keys
are only mixed from those of its two entrants.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.engine.kernels import Ints
from app.engine.kernels.randomness import derive, key_of

# A name that no entrant can have.
NOBODY = ""


class Identity(NamedTuple):
    """The names that key an entrant's matches, which so do not depend on who else has entered."""

    draws: str
    """Keys its own draws."""
    luck: str
    """Keys the noise in both seats, and its rivals' draws."""


class StreamKeys(NamedTuple):
    """The part that each entrant of a side has in the four streams of a match."""

    draws: Ints
    noise: Ints
    rivals_draws: Ints
    rivals_noise: Ints


def _hashed(purpose: str, names: Sequence[str]) -> Ints:
    keys = {name: key_of(f"{purpose}: {name}") for name in set(names)}
    return np.array([keys[name] for name in names], np.int64)


def side_keys(seed: int, seat: str, identities: Sequence[Identity]) -> StreamKeys:
    draws, luck = zip(*identities, strict=True)
    return StreamKeys(
        _hashed(f"{seed} {seat} draws", draws),
        _hashed(f"{seed} {seat} noise", luck),
        _hashed(f"{seed} {seat} rivals' draws", luck),
        _hashed(f"{seed} {seat} rivals' noise", luck),
    )


def seat_keys(
    own: StreamKeys, entrants: Ints, other: StreamKeys, rivals: Ints, twin: Ints | int = 0
) -> tuple[Ints, Ints]:
    """By pairing, the keys of one seat's draws and of its noise.

    Where both seats are one side, it makes no difference who sits where. `twin` is 1 for the
    second seat of an entrant that meets itself, which would otherwise mirror the first.
    """
    return (
        derive(own.draws[entrants], other.rivals_draws[rivals] + twin),
        derive(own.noise[entrants], other.rivals_noise[rivals] + twin),
    )


def length_bits(seed: int, repetitions: int) -> Ints:
    return derive(np.array([key_of(f"{seed} lengths")]), np.arange(repetitions))


def program_seed(draws: int, repetition: int, offset: int) -> int:
    """A program can work out its own seed, so this is hashed even from the key of its seat."""
    return key_of(f"{draws} program {repetition} {offset}") % 2**64
