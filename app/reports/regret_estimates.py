"""A player's regrets against one opponent, with their intervals."""

import math
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, ConfigDict

from app.analysis.intervals import Interval, margin, margins
from app.engine.games import CostGame, Linear
from app.engine.kernels import Floats, Ints
from app.engine.results import CostAccount, Gap, LearnerAccount
from app.reports.pairings import PairingResult
from app.reports.standings import TIE


class ExpertRecord(BaseModel):
    name: str
    share: float
    """Of the turns, those on which it was followed."""
    score_followed: float | None
    score_advised: float
    """What its advice would have scored against the opponent's recorded play."""
    score_alone: float | None
    """What it scored when it played the whole match itself."""


class Regrets(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    score: float
    external_regret: float
    """How much better each match's best advice was, against the opponent's recorded play."""
    external_regret_interval: Interval | None
    """95%, paired by repetition."""
    policy_regret: float | None
    """How much better the expert that is best on average did alone, with the opponent reacting to
    it instead."""
    policy_regret_interval: Interval | None
    """95%, paired by repetition."""
    experts: list[ExpertRecord]


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float | None = None

    @property
    def interval(self) -> Interval | None:
        if self.margin is None:
            return None
        # Matches of different lengths round differently, though nothing varies.
        reach = self.margin if self.margin > TIE * abs(self.value) else 0.0
        return self.value - reach, self.value + reach


def _has_gaps(account: LearnerAccount | CostAccount) -> bool:
    """A ledger without them gives regrets as differences of means, as it did when it was stored."""
    return not np.isnan(account.to_best.total).any()


def _of_gap(gap: Gap, played: PairingResult) -> Estimate:
    repetitions, turns = len(played.lengths), played.turns
    value = float(gap.total.sum()) / turns
    if repetitions == 1:
        return Estimate(value)
    squares = gap.squares + gap.weight * (gap.mean - value) ** 2
    return Estimate(value, float(margin(math.sqrt(squares.sum()), repetitions, turns)))


def _of_differences(differences: Floats, lengths: Floats | Ints) -> Estimate:
    value = float(differences.sum() / lengths.sum()) + 0.0
    reach = float(margins(value, differences, lengths)) if len(lengths) > 1 else None
    return Estimate(value, reach)


def _regrets(
    played: PairingResult, external: Estimate, policy: Estimate | None, experts: list[ExpertRecord]
) -> Regrets:
    return Regrets(
        score=played.score,
        external_regret=external.value,
        external_regret_interval=external.interval,
        policy_regret=policy.value if policy else None,
        policy_regret_interval=policy.interval if policy else None,
        experts=experts,
    )


def to_experts(
    played: PairingResult, books: LearnerAccount, alone: dict[str, PairingResult | bool], sign: int
) -> Regrets:
    """`sign` turns a loss into a score: 1 in a cost game, and −1 where scores are payoffs.

    `alone` has each expert's own matches, or else whether its advice stands for them.
    """
    turns, loss, has_gaps = played.turns, sign * played.score, _has_gaps(books)
    followed = books.loss_followed / np.maximum(books.turns_followed, 1)
    experts, to_each = [], []
    for index, (name, solo) in enumerate(alone.items()):
        advised, score_alone = sign * float(books.advice_loss[index]) / turns + 0.0, None
        if isinstance(solo, PairingResult):
            score_alone = solo.score
            paired = _of_differences(sign * (played.totals - solo.totals), played.lengths)
            of_means = Estimate(loss - sign * solo.score, paired.margin)
            to_each.append(paired if has_gaps else of_means)
        elif solo:
            score_alone, gap = advised, books.to_advice[index]
            to_each.append(_of_gap(gap, played) if has_gaps else Estimate(loss - advised))
        experts.append(
            ExpertRecord(
                name=name,
                share=books.turns_followed[index] / turns,
                score_followed=sign * followed[index] + 0.0
                if books.turns_followed[index]
                else None,
                score_advised=advised,
                score_alone=score_alone,
            )
        )
    external = _to_best(played, books, loss - books.best_loss / turns)
    policy = max(to_each, key=lambda regret: regret.value, default=None)
    return _regrets(played, external, policy, experts)


def _to_best(
    played: PairingResult, account: LearnerAccount | CostAccount, of_means: float
) -> Estimate:
    return _of_gap(account.to_best, played) if _has_gaps(account) else Estimate(of_means)


class Decisions:
    """A player in a cost game, beside all the game's fixed decisions."""

    def __init__(
        self, played: PairingResult, account: CostAccount, game: CostGame, best: str | list[int]
    ) -> None:
        """`best` is the decision that is best on average."""
        self.played, self.account, self.game, self.best = played, account, game, best
        of_means = played.score - account.best_cost / played.turns
        self.to_each_best = _to_best(played, account, of_means)
        self.best_total = float(self._price(account.cost_sums))

    def as_experts(self, oblivious: bool) -> Regrets:
        """For a player with none of its own. None has played alone, so costs must not react."""
        return _regrets(self.played, self.to_each_best, self._policy() if oblivious else None, [])

    def _policy(self) -> Estimate:
        always_best = math.isclose(self.best_total, self.account.best_cost, rel_tol=TIE)
        if always_best or not _has_gaps(self.account):
            return self.to_each_best
        groups = self.account.groups
        return _of_differences(groups.paid - self._price(groups.cost_sums), groups.turns)

    def _price(self, costs: Floats) -> Floats:
        """What the best decision pays for a cost vector, or for each row of them."""
        if isinstance(self.best, list):
            return np.asarray(costs[..., self.best].sum(axis=-1))
        index = self.game.decision_names().index(self.best)
        if isinstance(self.game, Linear):
            return np.asarray((costs * self.game.vectors[index]).sum(axis=-1))
        return costs[..., index]
