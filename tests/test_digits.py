import pytest

from app import digits
from app.web import charts


@pytest.mark.parametrize(
    ("figures", "margins", "expected"),
    [
        ([1.4, 0.9], [0], "1.400 0.900"),
        ([1200.510, 1200.526, 1200.548], [0.009], "1200.510 1200.526 1200.548"),
        ([0.02101, 0.02104, 0.5], [], "0.02101 0.02104 0.50000"),
        ([0.021], [], "0.0210"),
        ([3.0], [0.00002], "3.00000"),
        ([0.1 + 0.2, 0.3, -1e-17], [1e-17], "0.300 0.300 0.000"),
        ([1.2341e-12, 1.2342e-12], [], "1.2341e-12 1.2342e-12"),
        ([1e15, 2e9 + 0.5, 3.0], [], "1e+15 2000000000.5 3.000"),
    ],
)
def test_figures_have_digits_enough_to_tell_them_apart(figures, margins, expected):
    places = digits.decimals([*figures, None, float("nan")], margins=margins)
    assert " ".join(digits.written(figure, places) for figure in figures) == expected


@pytest.mark.parametrize("low", [0, 1e-9, 0.021, 1200.5, -3e13])
@pytest.mark.parametrize("share", [1e-8, 1e-4, 1])
def test_no_two_labels_of_an_axis_are_the_same(low, share):
    scale = charts.Scale.over([low, low + share * (abs(low) or 1e-7)])
    labels = [label for _, label in scale.ticks()]
    assert len(set(labels)) == len(labels) > 1
