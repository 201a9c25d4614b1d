"""Plays submitted Python in CPython compiled to WebAssembly. See docs/python-strategies.md."""

from app.engine.sandbox.compiler import may_draw
from app.engine.sandbox.guest.protocol import FAILED, FIRST, IDLE
from app.engine.sandbox.program import Program
from app.engine.sandbox.records import Failure, GameView
from app.engine.sandbox.runtime import warm_up
from app.engine.sandbox.trials import check
