"""Models that run in this process, on transformers and torch."""

import os

# These are read once, as torch loads, and nothing outside this package imports torch.
if "OMP_WAIT_POLICY" not in os.environ:
    # By default idle threads spin for so long that one core taken by another program makes writing six times as slow.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    os.environ.setdefault("KMP_BLOCKTIME", "1")
