"""Tells the host each line as it is reached, since a trap leaves nothing to ask afterwards."""

import sys
from collections import Counter
from types import CodeType

from .match import now
from .protocol import FILENAME, TRACED_LINES

# After this many visits a line is left alone, so that a loop runs at its usual cost.
_VISITS = 12


def trace_lines() -> None:
    monitoring = vars(sys)["monitoring"]  # Newer than the Python that types are checked for.
    visits: Counter[int] = Counter()
    reports = 0

    def reach(code: CodeType, line: int) -> object:
        nonlocal reports
        if code.co_filename != FILENAME or visits[line] == _VISITS or reports == TRACED_LINES:
            return monitoring.DISABLE
        visits[line] += 1
        reports += 1
        now.match.report(line=line)
        return None

    monitoring.use_tool_id(monitoring.DEBUGGER_ID, "arena")
    monitoring.register_callback(monitoring.DEBUGGER_ID, monitoring.events.LINE, reach)
    monitoring.set_events(monitoring.DEBUGGER_ID, monitoring.events.LINE)
