from itertools import pairwise

import pytest

SCRIPT = "strategic_experts.py"


def rises(values):
    return all(earlier < later for earlier, later in pairwise(values))


def test_the_page_has_the_figures_that_the_script_prints(example):
    example.check_page("reproducing-strategic-experts.md")


@pytest.mark.parametrize(("turns", "mean", "stuck"), [(200, 2.12, 0.42), (10_000, 2.35, 0.30)])
def test_sea_mostly_cooperates_with_tit_for_tat_and_hedge_never(example, turns, mean, stuck):
    rows = example.by_name("example_5_1", Turns=turns)
    assert rows["sea"]["Mean"] == pytest.approx(mean, abs=0.09)
    assert rows["sea"]["Share below 2"] == pytest.approx(stuck, abs=0.05)
    assert rows["sea"]["Median"] > 2.5
    assert rows["sea_plus"]["Share below 2"] == 0
    assert rows["hedge"]["Mean"] < 1.2


@pytest.mark.parametrize("opponent", ["tit-for-tat", "patient", "patient-forgiving"])
def test_regret_minimisers_have_only_policy_regret(example, opponent):
    rows = example.by_name("regret_minimisers", Opponent=opponent)
    for kind in example.names["REGRET_MINIMISERS"]:
        assert rows[kind]["External regret"] < 0.05
        assert rows[kind]["Policy regret"] > 1.85
    if opponent != "patient":
        assert rows["sea_plus"]["Policy regret"] < 0.05 < rows["sea"]["Policy regret"] < 1.7


@pytest.mark.parametrize("opponent", ["tit-for-tat", "grudger"])
def test_sea_comes_to_earn_the_best_m(example, opponent):
    rows = example.rows("theorem_3_1", Opponent=opponent)
    assert rises([-row["Median gap"] for row in rows])
    assert rows[-1]["Median gap"] < 0.001


def test_a_safe_expert_secures_the_maximin_value(example):
    rows = example.by_name("maximin_guarantee")
    assert rows["nothing"]["Final median"] < -0.9
    for added in ("maximin", "hedge"):
        assert rows[added]["Final median"] == pytest.approx(0, abs=0.02)
        assert rises([rows[added][f"{10**power:,} turns"] for power in (3, 4, 5)])


def test_every_learner_guesses_one_secret_in_eight(example):
    for row in example.rows("inflexible_adversary"):
        assert row["Score"] == pytest.approx(1 / 8, abs=0.05)
        assert row["Best expert alone"] == pytest.approx(497 / 500, abs=0.002)


def test_a_single_recurrent_class_is_flexible(example):
    for row in example.rows("example_4_1", Classes=1):
        assert row["Flexible"]
        assert row["Least mean"] == pytest.approx(row["Greatest mean"])
    moody = example.by_name("example_4_1", Opponent="moody")
    assert moody["always-cooperate"]["Least mean"] == pytest.approx(0.95 * 3)
    patient = example.by_name("example_4_1", Opponent="patient")["always-cooperate"]
    assert (patient["Flexible"], patient["Least mean"], patient["Greatest mean"]) == (False, 0, 3)


def test_only_a_discounting_opponent_forgets(example):
    assert {row["Next 1,000"] for row in example.rows("example_4_2", History="all C")} == {3}
    rows = example.by_name("example_4_2", History="all D")
    # It forgives once β^turns is below 1/2.
    assert rows["β = 0.9"]["Next 1,000"] == pytest.approx(3 * (1000 - 7) / 1000)
    assert rows["β = 0.99"]["Next 1,000"] == pytest.approx(3 * (1000 - 69) / 1000)
    assert rows["β = 1"]["Next 1,000"] == 0


def test_each_m_tends_to_its_mu(example):
    for expert in example.names["THREE_EXPERTS"]:
        errors = [row[expert] for row in example.rows("lemma_5_1")]
        assert rises(errors[::-1])
        assert errors[-1] < 0.02


@pytest.mark.parametrize("opponent", ["tit-for-tat", "moody"])
def test_scores_rise_toward_the_best_mu(example, opponent):
    rows = example.by_name("theorem_5_1", Opponent=opponent)
    assert list(rows) == [100, 1000, 10_000, 100_000]
    for kind in ("sea", "eee", "sea_plus"):
        assert rises([row[kind] for row in rows.values()])
    assert rows[1000]["sea_plus"] > rows[100_000]["sea"]
    assert rows[100_000]["sea_plus"] == pytest.approx(rows[100_000]["Best μ"], abs=0.02)


def test_an_expert_out_of_favour_gets_few_phases(example):
    longest = example.rows("rare_exploration")[-1]
    assert longest["Smallest N"] < 4
    assert longest["Largest N"] > 400
