from dataclasses import replace

import numpy as np
import pytest

from app.engine.results.ledger import CostAccount, LearnerAccount
from app.engine.results.scores import COSTS
from app.reports.regret_estimates import Decisions, to_experts
from app.storage import blobs
from tests.cost_games import DIAMOND, experts, looked_back
from tests.playing import Duel

HEDGE, COSTS_AT_RANDOM = {"kind": "hedge"}, {"kind": "random_costs"}


def of_learner(duel):
    return to_experts(duel.pairing, duel.books, {"e1": True, "e2": True}, 1)


def of_leader(duel):
    game, best = duel.schedule.setup.game, looked_back(duel).best_decision
    return Decisions(duel.pairing, duel.costs, game, best).as_experts(oblivious=True)


@pytest.mark.parametrize(
    ("regrets", "player", "game", "base"),
    [
        (of_learner, HEDGE, experts(2), [0.4, 0.5]),
        (of_leader, {"kind": "follow_the_leader"}, DIAMOND, [0.2, 0.3, 0.3, 0.3, 0.1, 0.1, 0.6]),
    ],
)
def test_the_intervals_cover_as_they_claim(regrets, player, game, base):
    def play(seed, repetitions):
        costs = COSTS_AT_RANDOM | {"base": base}
        return regrets(Duel(player, costs, game, prob_end=0.1, seed=seed, repetitions=repetitions))

    truth, samples = play(0, 50_000), [play(seed, 60) for seed in range(1, 201)]
    for field in ("policy_regret", "external_regret"):
        low, high = np.array([getattr(each, f"{field}_interval") for each in samples]).T
        value = getattr(truth, field)
        assert 0.89 < np.mean((low < value) & (value < high)) < 0.99


def test_scores_of_the_first_format_give_regrets_but_no_intervals():
    duel = Duel(HEDGE, COSTS_AT_RANDOM, experts(2), repetitions=5)
    scores = duel.results.scores(0)
    now, learner, costs = of_learner(duel), scores.account(0, 0), scores.account(0, COSTS)
    ledger, starts = np.append(learner[:7], costs[:17]), np.array([0, 7, 7, 24])
    fields, arrays = blobs.decode(blobs.encode_scores(replace(scores, ledger=ledger)))
    del arrays["account_starts"]
    blob = blobs.encode(fields, arrays | {"entry_starts": starts})
    stored = blobs.decode_scores(b"\x01" + blob[1:])

    assert CostAccount.read(stored.account(0, COSTS)).cost_sums.tolist() == costs[15:17].tolist()
    duel.books = LearnerAccount.read(stored.account(0, 0))
    then = of_learner(duel)
    assert then.experts == now.experts
    assert then.external_regret == pytest.approx(now.external_regret)
    assert then.policy_regret == pytest.approx(now.policy_regret)
    assert then.external_regret_interval is then.policy_regret_interval is None
