"""What a match may spend, and what its interpreter takes."""

import sys

from app.pacing import MIB

# A step is one unit of wasmtime's fuel: about one WebAssembly instruction.
STEPS_AT_START = 400_000_000
STEPS_SAVED = 400_000_000
STEPS_PER_TURN = 8_000_000
STEPS_TO_PREPARE = 20_000_000_000
NANOSECONDS_A_STEP = 0.15

MEMORY_LIMIT = 32 * MIB

# Matches that share an interpreter get, all together, this fraction of the steps that one gets
# alone. Within it each would have passed alone, where collecting garbage can double the cost.
SHARING_MARGIN = 4
# The same for a work limit, which is often so tight that a wider margin would stop all sharing.
WORK_MARGIN = 2
# About as many short moves as fit in the steps that a shared interpreter gets for a turn.
GROUP_SIZE = 128

# An interpreter starts with the first allowance and is replayed with the next when it runs out,
# so that the host knows roughly what each one holds.
LONE_ALLOWANCES = (MIB // 8, 2 * MIB, 8 * MIB, 16 * MIB, MEMORY_LIMIT)
SHARED_ALLOWANCES = (MIB // 4, 1 * MIB, 4 * MIB, MEMORY_LIMIT // 2)
# What a short match of a simple program takes.
LEAST_BYTES_A_MATCH = 6_000
COMPILING_ALLOWANCES = (4 * MIB, 128 * MIB)
# The pages of the bare interpreter that an instance writes to. Windows copies them all,
# and macOS has not been measured.
INSTANCE_OVERHEAD = (1 if sys.platform == "linux" else 13) * MIB
USUAL_INTERPRETER_BYTES = 1 * MIB + INSTANCE_OVERHEAD
