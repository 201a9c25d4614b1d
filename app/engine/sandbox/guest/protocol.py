"""What the host and the guest agree on."""

FIRST = -1
IDLE = -2
FAILED = -3

# Moves travel as text, a character each: the action's index, or a code above, plus OFFSET.
OFFSET = 3
IDLE_MARK = chr(IDLE + OFFSET)
FAILED_MARK = chr(FAILED + OFFSET)

FILENAME = "<strategy>"
MODULE_NAME = "submission"
TOO_COMPLEX = "the program is too large or too deeply nested to compile"

# Python's usual limit, and the guest's own calls beneath a program's top level.
CALL_DEPTH = 1000 + 3
PRINTED_IN_A_MOVE = 10_000
PRINTED_KEPT = 4_000
CAUSE_LENGTH = 500
TRACED_LINES = 2_000
