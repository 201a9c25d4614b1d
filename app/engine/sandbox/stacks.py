"""The native stack that a program runs on.

Its caller's thread may have as little as 512 KB, which is too little for Python's usual depth of
recursion when that passes through C. Such a program is played again on a deep stack: a thread of
its own, which makes each call slower.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

SHALLOW_BYTES = 2**18
DEEP_BYTES = 2**23
_HOST_BYTES = 2**20

_starting = threading.Lock()
_own = threading.local()


def deep_thread() -> ThreadPoolExecutor:
    """The calling thread's helper, which ends when it does."""
    if not hasattr(_own, "helper"):
        helper = ThreadPoolExecutor(1, "deep-stack")
        with _starting:
            usual = threading.stack_size(DEEP_BYTES + _HOST_BYTES)
            try:
                helper.submit(int).result()  # The first task starts the thread.
            finally:
                threading.stack_size(usual)
        _own.helper = helper
    started: ThreadPoolExecutor = _own.helper
    return started
