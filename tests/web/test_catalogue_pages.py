import secrets

import pytest

from app.catalogue.games import GAMES
from app.catalogue.strategies import strategies
from app.engine.planning.kinds import KINDS
from app.engine.strategies.automaton import Automaton
from app.engine.strategies.tabular import Tabular
from app.web import charts, diagrams, wording
from tests.contests import answer
from tests.pages import HOSTILE, Html, crawl, read

DILEMMA = GAMES["prisoners-dilemma"].definition.views()[0]


def test_search_families_kinds_and_games(sqlite_api):
    assert "/strategies/win-stay-lose-shift" in read(sqlite_api, "/strategies?q=pavlov").values(
        "href"
    )
    assert "7 strategies" in read(sqlite_api, "/strategies?family=classics").text
    assert "Friedman (1971)" in read(sqlite_api, "/strategies/Grim").text
    assert set(KINDS) <= set(read(sqlite_api, "/kinds").values("id"))
    assert "/games/stag-hunt" in read(sqlite_api, "/games?q=hare").values("href")
    assert "C 3 , 3 0 , 5" in read(sqlite_api, "/games/prisoners-dilemma").text
    assert len(crawl(sqlite_api, "/strategies")) > 6


def test_the_picker_offers_what_fits_the_game(sqlite_api):
    offered = read(sqlite_api, "/parts/picker?game=rock-paper-scissors").values("value")
    assert {"always-rock", "hedge"} <= set(offered)
    assert "grudger" not in offered


def test_every_built_in_automaton_is_drawn():
    for each in strategies().values():
        if isinstance(each.definition, Tabular):
            view = GAMES[each.game].definition.views()[0]
            svg, _ = diagrams.state_diagram(each.definition, view)
            assert 'class="edge"' in svg, each.name


def test_a_diagram_has_an_arrow_for_each_move():
    svg, is_cut_short = diagrams.state_diagram(strategies()["grudger"].definition, DILEMMA)
    for arrow in ("0->0 C", "0->1 D", "1->1 any", "trusting C", "wronged D"):
        assert arrow in Html(svg).text
    assert not is_cut_short


def test_a_large_automaton_is_cut_short():
    states = {
        f"s{n}": {"play": "C", "next": {"C": f"s{(2 * n + 1) % 5000}", "D": f"s{2 * n % 5000}"}}
        for n in range(5000)
    }
    svg, is_cut_short = diagrams.state_diagram(Automaton(start="s0", states=states), DILEMMA)
    assert is_cut_short
    assert svg.count('class="node c0"') == diagrams.MOST_STATES


def test_names_stay_text_in_a_diagram_of_a_game_of_its_own(sqlite_api):
    following = HOSTILE[1:] + HOSTILE[:1]
    states = {
        name: {"play": name, "next": {name: then, "*": name}}
        for name, then in zip(HOSTILE, following, strict=True)
    }
    name = secrets.token_hex(4)
    definition = {"kind": "automaton", "start": HOSTILE[0], "states": states}
    body = {"name": name, "definition": definition, "description": HOSTILE[1]}
    answer(sqlite_api.post("/v1/strategies", json=body), 201)
    assert HOSTILE[1] in read(sqlite_api, f"/strategies/{name}").text
    drawn = read(sqlite_api, f"/parts/strategies/{name}/diagram").text
    sqlite_api.delete(f"/v1/strategies/{name}")
    assert all(f"{each} {each}" in drawn for each in HOSTILE)


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 1], ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]),
        ([3, 3], ["2.0", "2.5", "3.0", "3.5", "4.0"]),
        ([-2500, 2500, float("nan")], ["−2k", "−1k", "0", "1k", "2k"]),
    ],
)
def test_ticks_are_round(values, labels):
    assert [label for _, label in charts.Scale.over(values).ticks()] == labels


def test_numbers_keep_their_meaning_at_any_size():
    values = [None, -1e-17, 0.00068, -2.5, 12345.6, 1e15]
    assert list(map(wording.number, values)) == [
        "–",
        "0.000",
        "0.00068",
        "−2.500",
        "12,346",
        "1e+15",
    ]
    assert list(map(wording.percent, [0, 0.001, 0.999, 1])) == ["0%", "<1%", ">99%", "100%"]
