"""Plays one game: `python run_bot.py --vs Hard`. The same as `sixfold play`."""

import sys

if __name__ == "__main__":
    try:
        from cli.main import main
    except ModuleNotFoundError as missing:
        print(f"error: {missing.name} is not installed; run `python -m pip install -e .` here first", file=sys.stderr)
        sys.exit(2)
    main(["play", *sys.argv[1:]])
