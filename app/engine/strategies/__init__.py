"""Strategies that follow a fixed rule."""

from app.engine.strategies.alternate import Alternate
from app.engine.strategies.automaton import Automaton
from app.engine.strategies.constant import Constant
from app.engine.strategies.cycle import Cycle
from app.engine.strategies.discounted_frequency import DiscountedFrequency
from app.engine.strategies.gradual import Gradual
from app.engine.strategies.imitate import Imitate
from app.engine.strategies.lookup import Lookup
from app.engine.strategies.maximin import Maximin
from app.engine.strategies.memory_one import MemoryOne
from app.engine.strategies.opening import Opening
from app.engine.strategies.patient import Patient
from app.engine.strategies.python import Python
from app.engine.strategies.secret_opening import SecretOpening
from app.engine.strategies.zero_determinant import ZeroDeterminant

KINDS = (
    Constant,
    Cycle,
    Automaton,
    Imitate,
    Alternate,
    MemoryOne,
    ZeroDeterminant,
    Lookup,
    DiscountedFrequency,
    Gradual,
    Patient,
    SecretOpening,
    Opening,
    Maximin,
    Python,
)
