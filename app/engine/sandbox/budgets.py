"""What a match may spend, and what all the interpreters of a process may hold."""

import threading

MIB = 2**20

# A step is one unit of wasmtime's fuel: about one WebAssembly instruction.
STEPS_AT_START = 400_000_000
STEPS_SAVED = 400_000_000
STEPS_PER_TURN = 8_000_000
STEPS_TO_PREPARE = 20_000_000_000

MEMORY_LIMIT = 32 * MIB
MEMORY_TO_COMPILE = 128 * MIB

# Matches that share an interpreter get, all together, this fraction of the steps that one gets
# alone. Within it each would have passed alone, where collecting garbage can double the cost.
SHARING_MARGIN = 4

# An interpreter starts with the first allowance and is replayed with the next when it runs out,
# so that the host knows roughly what each one holds.
LONE_ALLOWANCES = (MIB // 8, 2 * MIB, 8 * MIB, MEMORY_LIMIT)
SHARED_ALLOWANCES = (1 * MIB, 4 * MIB, MEMORY_LIMIT // 2)
# The pages of the bare interpreter that an instance is expected to write to.
INSTANCE_OVERHEAD = 1 * MIB


class MemoryPool:
    """Counts the bytes of the interpreters that are kept between moves."""

    def __init__(self, size: int) -> None:
        self._free = size
        # Reentrant, because the collector may finalize a Program at any point.
        self._lock = threading.RLock()

    def take(self, amount: int) -> bool:
        with self._lock:
            if amount > self._free:
                return False
            self._free -= amount
            return True

    def give_back(self, amount: int) -> None:
        with self._lock:
            self._free += amount


# Each Program has a small pool of its own, so that a greedy one cannot slow down the others.
PROGRAM_POOL_BYTES = 24 * MIB
process_pool = MemoryPool(2032 * MIB)
