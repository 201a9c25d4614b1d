"""The 95% interval of a figure per turn, by Student's t over the repetitions.

Such a figure is a ratio of sums, so its error comes from the residuals of that ratio: each
repetition's amount, less the figure times that repetition's turns.
"""

import numpy as np
from scipy import special

from app.engine.kernels import Floats, Ints

Interval = tuple[float, float]


def margin(residual_norm: Floats | float, repetitions: int, turns: float) -> Floats:
    """Half the interval's width, from the root of the sum of the squared residuals."""
    error = residual_norm / np.sqrt(repetitions - 1) * np.sqrt(repetitions) / turns
    return np.asarray(special.stdtrit(repetitions - 1, 0.975) * error)


def margins(figures: Floats | float, amounts: Floats, lengths: Floats | Ints) -> Floats:
    """For each figure, from a row of amounts with one for each of two or more repetitions."""
    residuals = amounts - np.multiply.outer(figures, lengths)
    varies = np.ptp(amounts / lengths, axis=-1) > 0
    # Unlike a sum of squares, this cannot underflow.
    norm = np.hypot.reduce(residuals, axis=-1)
    return margin(norm * varies, len(lengths), float(lengths.sum()))
