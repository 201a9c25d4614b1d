"""What a match may spend, and what all the interpreters of a process may hold."""

import threading

MIB = 2**20

# A step is one unit of wasmtime's fuel: about one WebAssembly instruction.
STEPS_AT_START = 400_000_000
STEPS_SAVED = 300_000_000
STEPS_PER_TURN = 6_000_000
STEPS_TO_PREPARE = 20_000_000_000

# An interpreter starts with the first allowance and is replayed with the next when it runs out,
# so that the host knows roughly what each one holds. The last is a match's limit.
MEMORY_ALLOWANCES = (1 * MIB, 4 * MIB, 16 * MIB, 32 * MIB)
MEMORY_TO_COMPILE = 128 * MIB
# The pages of the bare interpreter that an instance is expected to write to.
INSTANCE_OVERHEAD = 1 * MIB

# Matches that share an interpreter get, all together, this fraction of what one gets alone. If
# they stay within it, each would have passed alone, even with colder caches.
SHARING_MARGIN = 2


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
process_pool = MemoryPool(2048 * MIB)
