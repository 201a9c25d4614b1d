"""A pairing of a cost game, looked back on: the best fixed decision, and the proven bounds."""

from pydantic import BaseModel, ConfigDict

from app.engine.games import ROW, cost_game
from app.engine.learners.leader import Leader
from app.engine.learners.learner import Learner
from app.engine.planning import Schedule
from app.engine.results import CostAccount


class Hindsight(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    leader_changes: float
    """How often a match saw the leader change. For other players, how often the decision did."""
    best_decision: str | list[int]
    """The best fixed decision over all the repetitions: its name, or a path's edges."""
    best_decision_cost: float
    """What each match's own best fixed decision cost, per turn. It need not be `best_decision`."""
    regret_bound: float | None = None
    """The proven bound on expected external regret per turn, for this learner on these costs."""
    leader_changes_bound: float | None = None
    """The proven bound on the expected changes of leader in a match."""
    oracle_calls: float | None = None
    """How often in a match a leader looked for the best decision."""
    oracle_calls_bound: float | None = None
    """The proven bound on the expected calls in a match."""

    def without_bounds(self) -> "Hindsight":
        """A bound is a formula in the learner's settings, which could be solved for them."""
        bounds = (name for name in Hindsight.model_fields if name.endswith("_bound"))
        return self.model_copy(update=dict.fromkeys(bounds))


def hindsight(schedule: Schedule, row: int, column: int, account: CostAccount) -> Hindsight:
    """`account` is the pairing's, over all its tiles."""
    side, inputs = schedule.sides[ROW], account.inputs
    view, player = side.view, schedule.entrants[row].named.definition
    report = Hindsight(
        leader_changes=account.changes / inputs.matches,
        best_decision=cost_game(view).best(account.cost_sums),
        best_decision_cost=account.best_cost / inputs.turns,
    )
    # An expert that reacts lets the player's own draws into the losses, as an opponent would.
    oblivious = column in schedule.layout.oblivious and not any(
        expert.reacts for expert in side.blueprints[row].experts
    )
    if isinstance(player, Learner):
        regret = player.regret_bound(view, inputs, oblivious)
        report.regret_bound = _share(regret, inputs.turns)
    if isinstance(player, Leader):
        changes = player.changes_bound(view, inputs, oblivious)
        calls = player.calls_bound(view, inputs, oblivious)
        report.leader_changes_bound = _share(changes, inputs.matches)
        report.oracle_calls = inputs.oracle_calls / inputs.matches
        report.oracle_calls_bound = _share(calls, inputs.matches)
    return report


def _share(total: float | None, count: float) -> float | None:
    return None if total is None else total / count
