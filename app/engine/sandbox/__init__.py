"""Plays submitted Python in CPython compiled to WebAssembly. See docs/python-strategies.md."""

from app.engine.sandbox.budgets import NANOSECONDS_A_STEP, USUAL_INTERPRETER_BYTES
from app.engine.sandbox.compiler import may_draw
from app.engine.sandbox.diagnosis import OVER_WORK_LIMIT
from app.engine.sandbox.guest.protocol import FAILED, FIRST, IDLE
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.program import Program
from app.engine.sandbox.records import Failure, GameView, TooSlowError, WorkLimit
from app.engine.sandbox.room import CrowdedError, Room
from app.engine.sandbox.runtime import warm_up
from app.engine.sandbox.trials import Trial, check
