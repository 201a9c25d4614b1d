import pytest

from harness.servers import ADMIN_KEY

SCRIPT = "online_decisions.py"


def test_the_page_has_the_figures_that_the_script_prints(example):
    example.check_page("reproducing-online-decisions.md")


def test_the_report_finds_the_server_by_the_environment(
    example, sqlite_server, monkeypatch, capsys
):
    monkeypatch.setenv("ARENA_URL", sqlite_server.url)
    monkeypatch.setenv("ARENA_KEY", ADMIN_KEY)
    example.names["report"]([example.names["worked_table"]], "A preface")
    assert example.markdown(example.table("worked_table")) in capsys.readouterr().out


def test_the_worked_table(example):
    rows = example.rows("worked_table")
    assert [row["Guess"] for row in rows] == ["e1", "e1", "e4", "e1", "e1"]
    assert [row["Paid so far"] for row in rows] == pytest.approx([0.2, 0.9, 1.9, 2.0, 2.5])
    assert [row["Best total"] for row in rows] == pytest.approx([0.2, 0.6, 1.2, 1.3, 1.8])


def test_a_random_choice_pays_the_average(example):
    rows = example.by_name("random_choice")
    assert rows["at random"]["Cost"] == pytest.approx(750, abs=2)
    assert rows["at random"]["Best fixed cost"] == 0
    assert rows["perturbed leader"]["Cost"] < 5


def test_follow_the_leader_pays_on_every_turn_of_the_trap(example):
    rows = example.by_name("leader_fails")
    leader = rows["follow the leader"]
    assert (leader["Cost"], leader["Best fixed cost"], leader["Leader changes"]) == (1000, 250, 999)
    assert rows["perturbed leader"]["Cost"] < 280


def test_only_a_moderate_epsilon_is_good_on_both_sequences(example):
    rows = example.by_name("amount_of_randomness")
    worst = {e: max(row["Regret, trap"], row["Regret, one good expert"]) for e, row in rows.items()}
    assert min(worst, key=worst.get) == "0.1"
    assert worst["0.1"] < 25
    assert rows["100"]["Regret, trap"] > 200
    assert rows["0.0001"]["Regret, one good expert"] > 600


def test_cost_and_changes_keep_to_their_bounds(example):
    for row in example.rows("bounds"):
        epsilon = float(row["Player"].removeprefix("ε = "))
        assert row["Cost"] <= row["Bound on cost"]
        bound = row["Bound on changes"]
        assert bound == pytest.approx(epsilon * row["Cost"])
        # In the trap a match has up to 1,000 changes, so the mean of 1,000 strays by up to √bound.
        assert row["Leader changes"] <= bound + (3 * bound**0.5 if row["Costs"] == "trap" else 0)


def test_refreshing_keeps_the_expected_cost(example):
    once, refreshed = example.rows("refreshing")
    assert refreshed["Cost"] == pytest.approx(once["Cost"], abs=4)
    assert refreshed["Leader changes"] > 10 * once["Leader changes"]


def test_the_perturbed_leader_avoids_half_the_jams(example):
    leader, perturbed = example.rows("shortest_path")
    assert (leader["Cost"], leader["Best fixed cost"]) == pytest.approx((1998, 999))
    assert leader["Best path"] == "sb bt"
    assert perturbed["Cost"] < 1.1 * 999


def test_the_lazy_leader_pays_the_same_for_few_calls(example):
    refreshed, lazy = example.rows("lazy_leader")
    assert lazy["Cost"] == pytest.approx(refreshed["Cost"], abs=5)
    assert lazy["Calls"] <= lazy["Bound on calls"] < refreshed["Calls"] / 20


def test_congestion_parts_the_two_regrets(example):
    hedge = example.by_name("congestion")["hedge"]
    assert hedge["External regret"] == pytest.approx(0, abs=0.01)
    assert hedge["Policy regret"] == pytest.approx(-0.75, abs=0.02)
