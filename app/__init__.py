"""The command line, the config file, and the wiring of a robot."""

import os

# Set before any library loads. The matrices here are small, and threads that spin while idle would slow those that work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("GOMP_SPINCOUNT", "2000")
