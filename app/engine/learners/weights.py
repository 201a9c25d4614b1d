"""Parts for the learners that draw an expert by weight on every turn."""

from app.engine.kernels import Floats, Seat, inlined, uniform
from app.engine.learners.exponential import decay
from app.engine.learners.panel import Panel, consult, follow


class Mixture(Panel):
    mass: float = 0.0
    """The sum of the weights at the last draw. Keeping it spares a pass to scale them."""


@inlined
def total(values: Floats) -> float:
    reached = 0.0
    for index in range(len(values)):
        reached += values[index]
    return reached


@inlined
def smallest(values: Floats) -> float:
    found: float = values[0]
    for index in range(1, len(values)):
        found = values[index] if values[index] < found else found
    return found


@inlined
def fall_behind(lags: Floats, losses: Floats) -> float:
    """Add losses to each expert's lag behind the leader. Returns the rise of the least total.

    Lags keep their precision where totals would not, such as when all costs are near 10⁹.
    """
    rise: float = lags[0] + losses[0]
    for expert in range(len(lags)):
        lag = lags[expert] + losses[expert]
        rise = lag if lag < rise else rise
    for expert in range(len(lags)):
        lags[expert] = (lags[expert] + losses[expert]) - rise
    return rise


@inlined
def weigh(weights: Floats, lags: Floats, eta: float) -> None:
    """Set weights to exp(−eta · lags)."""
    for expert in range(len(lags)):
        weights[expert] = decay(eta * lags[expert])


@inlined
def excess(me: Mixture, base: float) -> float:
    """The mixture's last loss, less `base`. Subtracting first keeps equal losses exactly equal."""
    weights, losses, weighted = me.weights, me.losses, 0.0
    for expert in range(len(losses)):
        weighted += weights[expert] * (losses[expert] - base)
    return weighted / me.mass


@inlined
def draw(me: Mixture, seat: Seat, learn: bool) -> int:
    """Consult the experts and follow one by weight, or any if all weights are 0."""
    consult(me, seat, learn)
    weights = me.weights
    me.mass = total(weights)
    if me.mass == 0:
        for expert in range(len(weights)):
            weights[expert] = 1.0
        me.mass = len(weights)
    mark, reached, drawn = uniform(seat) * me.mass, 0.0, 0
    # Counting, where a search would branch, spares a misprediction on every turn.
    for expert in range(len(weights) - 1):
        reached += weights[expert]
        drawn += mark >= reached
    return follow(me, drawn)
