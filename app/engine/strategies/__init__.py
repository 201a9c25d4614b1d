"""Strategies that follow a fixed rule."""

from app.engine.strategies.automaton import Automaton
from app.engine.strategies.constant import Constant
from app.engine.strategies.cycle import Cycle
from app.engine.strategies.imitate import Imitate
from app.engine.strategies.python import Python

KINDS = (
    Constant,
    Cycle,
    Automaton,
    Imitate,
    Python,
)
