import importlib
import os
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
NAMES = (
    "decision",
    "question",
    "nouns",
    "practice",
    "console",
    "concepts",
    "phrases",
    "answers",
    "clutter",
    "faults",
    "stopping",
)

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"no benchmark {name!r}; choose from {', '.join(NAMES)}")
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}: {module.__doc__}")
    module.main()
