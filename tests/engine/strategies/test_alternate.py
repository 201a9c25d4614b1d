from tests.replies import replies


def test_it_takes_the_actions_in_turn():
    assert replies({"kind": "alternate", "start": "P"}, "RRRRR", "rock-paper-scissors") == "PSRPS"


def test_it_goes_on_from_what_noise_made_it_play():
    assert replies({"kind": "alternate"}, "CCCC", noise=1) == "DDDD"
