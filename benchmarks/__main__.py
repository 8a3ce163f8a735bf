import importlib
import sys
from pathlib import Path

import app  # noqa: F401  (it sets how many threads the libraries start)

NAMES = sorted(file.stem for file in Path(__file__).parent.glob("[a-z]*.py") if file.stem != "measuring")

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"no benchmark {name!r}; choose from {', '.join(NAMES)}")
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}: {module.__doc__}")
    module.main()
