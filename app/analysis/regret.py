"""A learner's two regrets against one opponent."""

import numpy as np
from pydantic import BaseModel

from app.engine.ledger import LearnerEntry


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
    score: float
    external_regret: float
    """How much better the best expert's advice was, against the opponent's recorded play."""
    policy_regret: float | None
    """How much better the best expert did alone, with the opponent reacting to it instead."""
    experts: list[ExpertRecord]


def regrets(
    score: float, turns: int, books: LearnerEntry, alone: dict[str, float | None], sign: int
) -> Regrets:
    """`sign` turns a loss into a score: 1 in a cost game, and −1 where scores are payoffs."""
    followed = books.loss_followed / np.maximum(books.turns_followed, 1)
    experts = [
        ExpertRecord(
            name=name,
            share=books.turns_followed[index] / turns,
            score_followed=sign * followed[index] + 0.0 if books.turns_followed[index] else None,
            score_advised=sign * books.advice_loss[index] / turns + 0.0,
            score_alone=score_alone,
        )
        for index, (name, score_alone) in enumerate(alone.items())
    ]
    losses_alone = [sign * value for value in alone.values() if value is not None]
    return Regrets(
        score=score,
        external_regret=sign * score - books.best_loss / turns,
        policy_regret=sign * score - min(losses_alone) if losses_alone else None,
        experts=experts,
    )
