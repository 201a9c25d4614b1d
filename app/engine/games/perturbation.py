"""A random vector of which any entry can be had alone, so a search pays only for what it meets."""

import math

import numpy as np

from app.engine.kernels import Floats, Struct, bits_at, inlined
from app.engine.kernels.randomness import unit


class Perturbation(Struct):
    """An entry is `scale`, times its unit, times a draw that the key decides."""

    key: int = 0
    exponential: bool = False
    scale: float = 0.0
    units: Floats


UNPERTURBED = Perturbation(units=np.empty(0))


@inlined
def draw(perturbation: Perturbation, index: int) -> float:
    chance = unit(bits_at(perturbation.key, index))
    return -math.log(1 - chance) if perturbation.exponential else chance
