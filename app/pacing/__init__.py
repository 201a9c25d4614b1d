"""Shares one process's processors and memory between the owners of costly work.

Such work runs as a `Task`. It calls `pause` often, and says what it needs with `Holding`. Outside a
task, as in `app.local`, neither does anything.
"""

from app.pacing.memory import MIB, budget
from app.pacing.processors import processors
from app.pacing.rush import rush
from app.pacing.tasks import GoneError, Holding, Task, easy_bytes, pause, unpaced

__all__ = [
    "MIB",
    "GoneError",
    "Holding",
    "Task",
    "budget",
    "easy_bytes",
    "pause",
    "processors",
    "rush",
    "unpaced",
]
