"""One conformance test for every game, and proof that the checker can fail."""

from pathlib import Path

import pytest

from evoplay import games
from evoplay.games.conformance import breaches

EXAMPLES = Path(__file__).parents[2] / "examples"
OTHERS = [f"{EXAMPLES}/catch.py:Catch", f"{EXAMPLES}/glider.py:Glider", "gym:CartPole-v1"]


@pytest.mark.parametrize("name", games.bundled_games() + OTHERS, ids=lambda name: Path(name).name)
def test_every_game_keeps_the_contract_on_every_level(name):
    spec = games.find_game(name)
    for level in games.find_levels(spec, games.game_class(spec).named_levels(spec)):
        assert breaches(games.build(spec, level), episodes=2, ticks=60) == []


@pytest.mark.parametrize(
    ("example", "old", "new", "breach"),
    [
        ("Catch", "self.random = random", "self.random = Random()", "the same seed"),
        (
            "Catch",
            "    actions =",
            "    stochastic = False\n    actions =",
            "`stochastic` is false",
        ),
        ("Catch", "self.ball_x - self.basket", "float('nan')", "not a finite number"),
        ("Catch", "self.ball_x - self.basket", "self.random.random()", "on observing"),
        (
            "Catch",
            "    def drop",
            "    def __deepcopy__(self, memo): return self\n    def drop",
            "changed the original",
        ),
        ("Glider", "head.progress = head.score", "", "`progress`"),
    ],
)
def test_the_checker_finds_a_breach(tmp_path, example, old, new, breach):
    source = (EXAMPLES / f"{example.lower()}.py").read_text()
    assert old in source
    (tmp_path / "broken.py").write_text(source.replace(old, new))
    game = games.load(f"{tmp_path}/broken.py:{example}", **{"Glider": {"gap": 99}}.get(example, {}))
    assert any(breach in found for found in breaches(game))
