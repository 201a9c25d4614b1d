from typing import Literal

from app import limits
from app.engine.games import SeatView
from app.engine.strategies.choices import Actions, mixed
from app.engine.strategies.tabular import StateTable, Tabular
from app.errors import at
from app.fields import Choice


class SecretOpening(Tabular):
    """Plays uniformly at random, unless the opponent opens with its secret: then it gives way.

    A player has one chance to guess, so no learner can match the expert that knows. Section 4 of
    de Farias and Megiddo, "How to Combine Expert (or Novice) Advice when Actions Impact the
    Environment" (2003).
    """

    kind: Literal["secret_opening"] = "secret_opening"
    secret: Actions | None = None
    """The opponent's actions. Left out: its first, its last and its last, so H, T, T."""
    then: Choice | None = None
    """What it plays for ever after the secret. Left out, it is its last action: T."""

    def state_table(self, view: SeatView) -> StateTable:
        view.matrix()
        theirs = view.their_actions
        secret = [theirs[0], theirs[-1], theirs[-1]] if self.secret is None else self.secret
        limits.TRANSITIONS.check(len(secret) * len(theirs), "secret")
        guessed, missed = len(secret), len(secret) + 1
        moves = [[missed] * len(theirs) for _ in range(missed + 1)]
        moves[guessed] = [guessed] * len(theirs)
        for turn, name in enumerate(secret):
            with at("secret", turn):
                moves[turn][view.their_action(name)] = turn + 1
        plays = [mixed("*", view)] * len(moves)
        with at("then"):
            plays[guessed] = mixed(self.then or view.actions[-1], view)
        return StateTable(0, plays, moves, sees_theirs=True)
