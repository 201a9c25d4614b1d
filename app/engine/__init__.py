"""Games, strategies and the compiled match loop. Knows nothing of HTTP or SQL."""

import os

# The cores belong to the matches. OpenBLAS's own threads spin while they wait for a busy one, which
# makes a sparse solve several times slower. It reads this as NumPy and SciPy are imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
