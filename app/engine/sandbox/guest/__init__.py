"""The code that runs inside the sandbox, on CPython 3.14. The host imports `protocol` only."""
