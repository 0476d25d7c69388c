"""How long a newcomer waits: for help, and for the demo with and without compiled kernels.

Run it on an idle machine. It uses a kernel cache of its own.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

EVOPLAY = Path(sys.executable).with_name("evoplay")


def seconds(command: str, folder: str) -> float:
    """The wall time of one command, whose results and kernel cache are in `folder`."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "kernels"))}
    began = time.perf_counter()
    subprocess.run([EVOPLAY, command], cwd=folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    print("| Command | Runs | Median s | Slowest s | Target s |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for command, note, runs, target in (
            ("--help", "", repeats, 0.3),
            ("demo", ", empty cache", 1, 60),
            ("demo", ", compiled", repeats, 15),
        ):
            times = [seconds(command, folder) for _ in range(runs)]
            figures = f"{statistics.median(times):.2f} | {max(times):.2f}"
            print(f"| `evoplay {command}`{note} | {runs} | {figures} | {target} |", flush=True)


if __name__ == "__main__":
    main()
