import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from evoplay.games import InputError
from evoplay.viz import save_heat_map
from evoplay.viz.heat_map import _figure


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_each_format_takes_names_that_are_not_mathtext(tmp_path, suffix, start):
    path = tmp_path / f"wins.{suffix}"
    save_heat_map([r"$\frac$", "a\0<b>"], ["$^$"], np.array([[0.25], [np.nan]]), path, "$_$")
    assert path.read_bytes().startswith(start)
    assert list(tmp_path.iterdir()) == [path]


def test_a_higher_share_is_darker_and_rows_run_downward(tmp_path):
    save_heat_map(["a", "b"], ["c"], [[1], [0.3]], tmp_path / "wins.png")
    with Image.open(tmp_path / "wins.png") as image:
        pixels = np.array(image.convert("RGB"), int)
    blue = pixels[(pixels[..., 2] - pixels[..., 0] > 50).sum(axis=1) > 40]
    assert np.median(blue[0, :, 0][blue[0, :, 0] < 200]) < 50 < blue[-1, :, 0].min()


def test_values_sit_in_their_cells_and_long_names_keep_clear():
    rows = [f"{'folder/' * 30}game{number}.txt" for number in range(3)]
    figure = _figure(rows, ["rhea", "mcts"], np.array([[0, 1], [0.5, 0.126], [1, 1]]), "Wins")
    texts = figure.axes[0].texts
    assert {each.xy: each.get_text() for each in texts}[1.5, 1.5] == "13%"
    assert sum(each.get_text().endswith("/game2.txt") for each in texts) == 1
    assert max(len(each.get_text()) for each in texts) < 50
    boxes = [each.get_window_extent() for each in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("shares", "name", "message"),
    [([[1, 0]], "a.png", "shape"), ([[50]], "a.png", "between 0 and 1"), ([[1]], "a.gif", ".svg")],
)
def test_mistakes_are_named(tmp_path, shares, name, message):
    with pytest.raises(InputError, match=message):
        save_heat_map(["game"], ["agent"], shares, tmp_path / name)


def test_matplotlib_is_imported_late_and_pyplot_never(tmp_path):
    program = """
import sys
from evoplay import viz
assert "matplotlib" not in sys.modules and "gymnasium" not in sys.modules
viz.save_heat_map(["a"], ["b"], [[1]], "wins.svg")
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
