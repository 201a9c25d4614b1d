"""Vectors with about 76 bits of precision, made of doubles so that every platform has them.

Each operation splits its vector into a coarse part of so few bits that the arithmetic on it is
exact, and a fine part so small that its rounding does not matter. The precision is relative to
the vector's largest entry.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.engine.kernels import Floats

# A coarse part times a factor fits in the 53 bits of a double.
_COARSE_BITS = 23
_FACTOR_BITS = 30


class Precise(NamedTuple):
    """The unrounded sum of two arrays."""

    high: Floats
    low: Floats

    def plus(self, amounts: Floats | float) -> "Precise":
        """Knuth's two-sum, which recovers what the addition rounds away."""
        high = self.high + amounts
        added = high - self.high
        return Precise(high, (self.high - (high - added)) + (amounts - added) + self.low)

    def plus_times(self, factor: int, other: "Precise") -> "Precise":
        """For a factor below 2³⁰ in size."""
        coarse, fine = other.split()
        return Precise(self.high, self.low + factor * fine).plus(factor * coarse)

    def beyond(self, other: "Precise") -> Floats:
        """The difference, rounded."""
        return (self.high - other.high) + (self.low - other.low)

    def split(self) -> "Precise":
        rounded = self.high + self.low
        coarse = _on_grid(rounded, math.frexp(np.abs(rounded).max())[1] - _COARSE_BITS)
        return Precise(coarse, (self.high - coarse) + self.low)


class Lotteries:
    """Rows of chances, adjusted so that each sums to 1 at this precision."""

    def __init__(self, weights: sparse.csr_array) -> None:
        def with_entries(entries: Floats) -> sparse.csr_array:
            return sparse.csr_array((entries, weights.indices, weights.indptr), weights.shape)

        counts = np.diff(weights.indptr)
        self.chances = with_entries(weights.data / np.repeat(weights.sum(axis=1), counts))
        self.coarse = with_entries(_on_grid(self.chances.data, -_FACTOR_BITS))
        self.fine = with_entries(self.chances.data - self.coarse.data)
        missing = (1 - self.coarse.sum(axis=1)) - self.fine.sum(axis=1)
        self.fine.data += self.chances.data * np.repeat(missing, counts)
        self.fine = self.fine.copy()
        self.fine.eliminate_zeros()

    def expected(self, values: Precise) -> Precise:
        coarse, fine = values.split()
        return Precise(self.coarse @ coarse, self.chances @ fine + self.fine @ coarse)


def _on_grid(numbers: Floats, exponent: int) -> Floats:
    """The nearest multiples of 2 to this exponent, which is the last place of the shift."""
    shift = math.ldexp(1.5, exponent + 52)
    return (numbers + shift) - shift
