import runpy
from pathlib import Path

from app.catalogue.strategies import find

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "check_catalogue.py"


def test_the_comparison_with_axelrod_python_tells_strategies_apart():
    difference = runpy.run_path(str(SCRIPT))["difference"]
    tit_for_tat = [{"history": ["CD", "DC", "CC"], "cooperations": [1, 0, 1]}]
    assert difference(find("tit-for-tat").definition, 1, tit_for_tat) is None
    assert difference(find("grudger").definition, 1, tit_for_tat) == "on turn 3, after CD DC"
