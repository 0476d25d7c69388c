"""Kernels check no bounds, so the tests marked `bounds` run again with the checks compiled in."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from evoplay.evo.neat.breeding import measure_distances
from evoplay.genomes.genes import Gene

TESTS = Path(__file__).parent
CHECKING = os.environ.get("NUMBA_BOUNDSCHECK") == "1"


@pytest.mark.bounds
def test_no_kernel_indexes_out_of_bounds():
    if CHECKING:  # Make sure that a stray index would be noticed.
        pair, out = np.zeros(1, np.int64), np.zeros(1)[:0]
        with pytest.raises(IndexError):
            measure_distances(np.zeros(0, Gene.dtype), np.zeros(2, int), pair, pair, 1.0, 1.0, out)
        return
    # Naming the files spares the import of all the others.
    files = [file for file in TESTS.rglob("test_*.py") if "mark.bounds" in file.read_text("utf-8")]
    # A failed check in a C function cannot be raised, and only warns.
    options = "-qx", "-mbounds", "-Werror::pytest.PytestUnraisableExceptionWarning"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-pno:cacheprovider", *options, *sorted(files)],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
