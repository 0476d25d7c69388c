import math
import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from evoplay.games import InputError, Inputs
from evoplay.genomes.network import Link, Network, Node
from evoplay.viz import describe, save_diagram
from evoplay.viz.layout import Layout
from evoplay.viz.routes import route, trace
from evoplay.viz.style import LIGHT

BUTTONS = ("left", "right", "down", "run", "jump")
TILES = Inputs(("tiles",), 13, 13, (6, 6), ("on ground", "can jump", "speed x", "speed y"))
LAYERS = Inputs(tuple(f"layer {number}" for number in range(12)), 11, 26)
EXTRAS = Inputs(extras=tuple(f"sensor {number}" for number in range(40)))
AWKWARD = '<b>"A" & \\N</b></title>\0'


def wired(*pairs):
    hidden = sorted({node for pair in pairs for node in pair if node >= 5})
    return Network(
        inputs=len(TILES),
        outputs=5,
        nodes=[Node(id=each) for each in (*hidden, *range(5))],
        links=[Link(source=source, target=target, weight=1) for source, target in pairs],
    )


@pytest.mark.parametrize("size", [None, (440, 432)])
@pytest.mark.parametrize("inputs", [TILES, LAYERS, EXTRAS])
@pytest.mark.parametrize(
    ("hidden", "links", "synchronous"), [(0, 0, False), (80, 300, False), (30, 120, True)]
)
def test_nodes_stay_in_bounds_and_apart(tangle, inputs, size, hidden, links, synchronous):
    network = tangle(len(inputs), 5, hidden, links, synchronous)
    layout = Layout(network, inputs, BUTTONS, size)
    assert set(network.pruned().slots) <= set(layout.places)
    assert all(
        0 <= x <= layout.width and 0 <= y <= layout.height for x, y in layout.places.values()
    )
    for one, other in combinations((node for node in layout.places if node >= 0), 2):
        room = layout.radius_of(one) + layout.radius_of(other)
        assert math.dist(layout.places[one], layout.places[other]) >= room


def test_chains_run_left_to_right_and_do_not_cross():
    top_left, bottom_left = -1, -1 - 12 * 13
    network = wired((bottom_left, 5), (5, 8), (8, 4), (top_left, 6), (6, 7), (7, 0))
    places = Layout(network, TILES, BUTTONS).places
    assert places[bottom_left][0] < places[5][0] < places[8][0] < places[4][0]
    assert places[6][1] < places[5][1]
    assert places[7][1] < places[8][1]


def test_a_link_goes_round_a_node_in_its_way():
    cell = -1 - (8 * 13 + 12)
    network = wired((cell, 5), (5, 2), (cell, 2))
    layout = Layout(network, TILES, BUTTONS)
    points = trace(route(layout, network.links[2]))
    assert np.abs(points - complex(*layout.places[5])).min() > layout.radius


def test_an_svg_shows_the_live_links_with_their_signs_and_delays(hopper, tmp_path):
    save_diagram(hopper, TILES, BUTTONS, tmp_path / "net.svg")
    svg = ElementTree.parse(tmp_path / "net.svg")
    paths = {g.get("data-link"): g.find(".//{*}path") for g in svg.iterfind(".//*[@data-link]")}
    assert {
        ends: (p.get("stroke"), "stroke-dasharray" in p.attrib) for ends, p in paths.items()
    } == {
        "-100 5": (LIGHT["positive"], False),
        "5 5": (LIGHT["negative"], True),
        "5 1": (LIGHT["positive"], False),
        "-170 4": (LIGHT["positive"], False),
    }
    assert float(paths["-170 4"].get("stroke-width")) > float(paths["5 1"].get("stroke-width"))
    texts = {text.text for text in svg.iterfind(".//{*}text")}
    assert texts >= {*BUTTONS, *TILES.extras, "tiles", "the player", "0.3", "2.0"}


def test_a_png_draws_the_grid_and_the_player(hopper, tmp_path):
    save_diagram(hopper, TILES, BUTTONS, tmp_path / "net.png")
    with Image.open(tmp_path / "net.png") as image:
        counts = {colour: count for count, colour in image.convert("RGB").getcolors(1 << 24)}
    assert counts[ImageColor.getrgb(LIGHT["cell"])] > 169 * 30**2
    assert counts[ImageColor.getrgb(LIGHT["player"])] > 300


def test_users_text_stays_text(hopper, tmp_path):
    for suffix in ("svg", "html", "dot"):
        outputs = (AWKWARD, *BUTTONS[1:])
        save_diagram(hopper, TILES, outputs, tmp_path / f"net.{suffix}", AWKWARD)
    texts = [text.text for text in ElementTree.parse(tmp_path / "net.svg").iterfind(".//{*}text")]
    assert texts.count(AWKWARD[:-1] + " ") == 2
    assert "<b>" not in (tmp_path / "net.html").read_text()
    dot = (tmp_path / "net.dot").read_text()
    assert dot.count(r'label="<b>\"A\" &amp; \\N</b></title> "') == 2
    assert set(re.findall(r"\S+ -> \S+", dot)) == {"-100 -> 5", "5 -> 5", "5 -> 1", "-170 -> 4"}


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed.")
def test_pointing_at_a_node_picks_out_its_links(hopper, tmp_path):
    page = tmp_path / "net.html"
    save_diagram(hopper, TILES, BUTTONS, page)
    assert not re.search(r"(src|href)=\"(?!data:)", page.read_text())
    point = "document.querySelector('[data-node=\"5\"]').dispatchEvent(new Event('pointermove'))"
    page.write_text(f"{page.read_text()}<script>{point}</script>")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout
    picked = re.findall(r'data-link="([^"]+)" aria-label="[^"]+" class="picked"', dom)
    assert set(picked) == {"-100 5", "5 5", "5 1"}
    assert re.search(r'id="details"[^>]*>node 5\ntanh of the sum, bias \+0.30', dom)


def test_the_summary_says_what_each_output_listens_to(hopper):
    text = describe(hopper, TILES, BUTTONS)
    assert "2 of 173 inputs, 1 hidden node, 4 links (1 recurrent)" in text
    assert "1 node and 1 link" in text
    assert "left (bias +0.00) listens to nothing." in text
    assert "jump (bias +0.00) listens to:\n    +3.00  on ground" in text
    assert "+0.75  node 5 (led by tiles: 2 right, 1 down)" in text


def test_mistakes_are_input_errors(hopper, tmp_path):
    with pytest.raises(InputError, match=r"net\.pdf.*\.svg"):
        save_diagram(hopper, TILES, BUTTONS, tmp_path / "net.pdf")
    with pytest.raises(InputError, match=r"173 inputs.*has 40"):
        describe(hopper, EXTRAS, BUTTONS)
