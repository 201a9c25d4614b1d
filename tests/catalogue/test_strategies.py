import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from app.catalogue import strategies as catalogue
from app.catalogue.names import fold
from app.engine import strategies as fixed_rules
from tests.outside_data import outside
from tests.playing import Duel, schedule_of
from tests.replies import build, definition, four_vector, replies, role_in

BUILT_IN = catalogue.strategies()
RPS, PENNIES = "rock-paper-scissors", "matching-pennies"
PAGE = Path(__file__).parents[2] / "docs" / "strategies.md"


def names_in(*families):
    return [name for name, strategy in BUILT_IN.items() if strategy.family in families]


def test_there_are_over_a_hundred_and_all_are_compiled():
    assert len(BUILT_IN) > 100
    assert "python" not in {strategy.definition.kind for strategy in BUILT_IN.values()}


def test_no_name_is_defined_twice():
    files = Path(catalogue.__file__).parent.glob("*.toml")
    tables = [re.findall(r"^\[[^.\]]+\]$", file.read_text("utf-8"), re.M) for file in files]
    assert sum(map(len, tables)) == len(BUILT_IN)


def test_no_two_strategies_share_an_alias():
    folds = Counter(
        folded
        for name, strategy in BUILT_IN.items()
        for folded in {fold(alias) for alias in (name, *strategy.aliases)}
    )
    assert [folded for folded, count in folds.items() if count > 1] == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_plays_itself_in_its_game(name):
    duel = Duel(name, name, BUILT_IN[name].game, turns=60, noise=0.1)
    payoffs = role_in(BUILT_IN[name].game).matrix()
    assert payoffs.min() <= duel.per_turn.min() <= duel.per_turn.max() <= payoffs.max()


@pytest.mark.parametrize("game", ["chicken", "stag-hunt"])
def test_dilemma_strategies_fit_other_dilemmas(game):
    names = [name for name, each in BUILT_IN.items() if each.game == "prisoners-dilemma"]
    assert sorted(schedule_of(names, game=game).layout.names) == names


@pytest.mark.parametrize("game", [RPS, PENNIES, "battle-of-the-sexes"])
def test_plain_learners_and_best_responders_fit_any_game(game):
    plain = [name for name in names_in("learners") if not BUILT_IN[name].definition.experts]
    names = sorted([*plain, *names_in("any-game"), "sea-secure"])
    assert sorted(schedule_of(names, game=game).layout.names) == names


def chances_of_cooperating(strategy, histories):
    """On each turn of each forced history of outcomes, 0 to 3."""
    machine = strategy.machine(role_in("prisoners-dilemma"))
    moves = [machine.moves[outcome::4] for outcome in range(4)]
    states, chances = np.tile(machine.start, (len(histories), 1)), []
    for outcomes in histories.T:
        chances.append(states @ machine.play[:, 0])
        states = sum(
            (outcomes == outcome)[:, None] * states @ moves[outcome] for outcome in range(4)
        )
    return np.array(chances)


def test_those_of_axelrod_python_behave_as_its_automata_do():
    automata = json.loads(outside("axelrod/automata.json").read_text())
    random = np.random.default_rng(1)
    histories = np.array([random.choice(4, 30, p=p) for p in random.dirichlet([1] * 4, 300)])
    shared = {name: found for name in automata if (found := catalogue.find(name))}
    assert len(shared) >= 44
    for name, found in shared.items():
        ours = chances_of_cooperating(found.definition, histories)
        theirs = chances_of_cooperating(definition(automata[name]), histories)
        assert np.abs(ours - theirs).max() < 1e-9, name


@pytest.mark.parametrize(
    ("name", "script", "expected"),
    [
        ("tit-for-three-tats", "DDCDDDDCC", "CCCCCCDDC"),
        ("grim-2", "DCDDCC", "CCCCDD"),
        ("grim-3", "DDCDDDCC", "CCCCCCDD"),
        ("trigger-2", "CDDDCC", "CCDDCC"),
        ("perfect-tit-for-tat-2", "DDDCCC", "CDDCCC"),
        ("false-cooperator", "CCC", "CDD"),
        ("exploitative-tit-for-two-tats", "DDCC", "DCDC"),
        ("go-by-majority", "DCDDCCC", "CDCDDDC"),
        ("hard-go-by-majority", "CDCCD", "DCDCC"),
        ("go-by-majority-5", "DDDDDCCCC", "CDDDDDDDC"),
        ("forgiver", "CCCCCCCCCDDC", "CCCCCCCCCCCD"),
        ("discounted-majority", "CCDDC", "CCCCD"),
        ("rotate", "RRRR", "RPSR"),
        ("beat-last-move", "RSPP", "PPRS"),
        ("beat-frequent-pick", "RPPSSS", "RPSSSR"),
    ],
)
def test_expected_moves(name, script, expected):
    assert replies(name, script, BUILT_IN[name].game) == expected


def test_always_switch_never_repeats():
    assert not re.search(r"(.)\1", replies("always-switch", "R" * 300, RPS))


@pytest.mark.parametrize(
    ("name", "opponent", "game"),
    [
        ("win-stay-lose-rotate", "always-rock", RPS),
        ("pennies-mismatcher", "always-heads", PENNIES),
        ("opening-htt", "secret-adversary", PENNIES),
    ],
)
def test_each_beats_its_prey(name, opponent, game):
    assert Duel(name, opponent, game, turns=1000).per_turn[0, 0] > 0.95


@pytest.mark.parametrize(
    ("name", "vector"),
    [
        ("zd-extort-2", [8 / 9, 1 / 2, 1 / 3, 0]),
        ("zd-extort-3", [11 / 13, 1 / 2, 7 / 26, 0]),
        ("zd-extortion", [0.64, 0.18, 0.28, 0]),
        ("zd-gen-2", [1, 9 / 16, 1 / 2, 1 / 8]),
        ("zd-set-2", [3 / 4, 1 / 4, 1 / 2, 1 / 4]),
    ],
)
def test_zero_determinant_strategies_have_their_published_vectors(name, vector):
    assert four_vector(BUILT_IN[name].definition) == pytest.approx(vector)


def test_the_page_lists_every_kind_and_field():
    page = PAGE.read_text("utf-8")
    kinds = [kind for kind in fixed_rules.KINDS if kind is not fixed_rules.Python]
    words = {kind.model_fields["kind"].default for kind in kinds}
    words |= {field for kind in kinds for field in kind.model_fields}
    assert [word for word in sorted(words) if f"`{word}`" not in page] == []


def test_the_pages_examples_build():
    blocks = re.findall(r"```json\n(.*?)```", PAGE.read_text("utf-8"), re.S)
    examples = [json.loads(text) for block in blocks for text in re.split(r"\n(?=\{)", block)]
    assert len(examples) > 15
    for example in examples:
        if example["kind"] != "matrix":
            text = json.dumps(example)
            game = PENNIES if '"T"' in text else RPS if '"R"' in text else "prisoners-dilemma"
            assert build(example, game).block.size
