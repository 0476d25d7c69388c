"""The command line of a benchmark that has several sections."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any


def run_sections(
    about: str | None, sections: Sequence[Callable[[Any], None]], option: str, **terms: Any
) -> None:
    """Call the sections that the user names, or else all, with the value of `--option`."""
    by_name = {each.__name__: each for each in sections}
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("sections", nargs="*", choices=by_name, help="default: all")
    parser.add_argument(f"--{option}", **terms)
    arguments = parser.parse_args()
    for name in arguments.sections or by_name:
        print(f"\n{name}", flush=True)
        by_name[name](getattr(arguments, option))
