import pytest

from app.engine.games.expert_costs import ExpertCosts
from app.errors import InvalidError
from tests.replies import build


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "memory_one", "four_vector": [1, 0, 1, 0]},
        {"kind": "memory_one", "replies": {"*": "C"}},
        {"kind": "lookup", "table": {"*": "C"}},
        {"kind": "zero_determinant"},
        {"kind": "discounted_frequency"},
        {"kind": "alternate"},
        {"kind": "gradual"},
        {"kind": "patient"},
        {"kind": "secret_opening"},
        {"kind": "maximin"},
    ],
    ids=lambda fields: fields["kind"],
)
def test_a_kind_that_watches_the_play_refuses_a_cost_game(fields):
    with pytest.raises(InvalidError, match="plays only matrix games"):
        build(fields, ExpertCosts(actions=["C", "D"]))
