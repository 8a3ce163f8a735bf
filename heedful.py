"""The program. Its packages have common names, so its own folder goes before whatever PYTHONPATH holds."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    from app.cli import main as cli

    cli.main()


if __name__ == "__main__":
    main()
