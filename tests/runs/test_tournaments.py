import csv
from pathlib import Path

import pytest
from PIL import Image

from evoplay import runs
from evoplay.evo import scheduler
from evoplay.evo.matches import Ending
from evoplay.games import Outcome
from evoplay.runs.standings import OVERALL, rank, write_csv
from evoplay.runs.statistics import wilson

SHORT = {"calls": 100, "settings": {"episode.max_ticks": 40}}
FIELD = {"agents": ["random", "mcts"], "game": ["crypt", "henyard"], **SHORT}


def won(ticks=10, score=0):
    return Ending(Outcome.WIN, score, ticks)


def lost(ticks=10, score=0):
    return Ending(Outcome.LOSS, score, ticks)


def lines(folder):
    return Path(folder, "episodes.jsonl").read_text().splitlines()


@pytest.mark.parametrize(
    ("wins", "count", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (50, 100, (0.4038, 0.5962))],
)
def test_wilson_intervals(wins, count, interval):
    assert wilson(wins, count) == pytest.approx(interval, abs=1e-4)


def test_places_go_by_wins_then_score_then_time():
    played = {
        "early loss": [lost(5)],
        "late loss": [lost(50)],
        "rich loss": [lost(score=100)],
        "slow win": [won(50)],
        "quick win": [won(5)],
        "as quick": [won(5)],
    }
    assert [(row.agent, row.points) for row in rank({"game": played})["game"]] == [
        ("quick win", 25),
        ("as quick", 25),
        ("slow win", 15),
        ("rich loss", 12),
        ("late loss", 10),
        ("early loss", 8),
    ]


def test_points_add_up_over_games():
    games = {"x": {"a": [won()], "b": [lost()]}, "y": {"a": [lost()], "b": [won()]}}
    overall = rank(games | {"z": games["y"]})[OVERALL]
    assert [(row.agent, row.points, row.wins) for row in overall] == [("b", 68, 2), ("a", 61, 1)]


def test_names_stay_text_in_a_spreadsheet():
    write_csv(rank({"@x": {"=1+1": [won()]}}), Path("table.csv"))
    assert Path("table.csv").read_text().splitlines()[1].startswith("'@x,'=1+1,1,25")


def test_the_command_gives_a_table_a_csv_file_and_a_heat_map(evoplay):
    line = "tournament random general --game wharf --calls 3000 --level wharf_lvl0 --episodes 3"
    answer = evoplay(f"{line} --set episode.max_ticks=60 --out cup")
    assert answer.status == 0 and answer.out.index("1. general") < answer.out.index("2. random")
    with Path("cup/standings.csv").open() as file:
        first = next(csv.DictReader(file))
    assert (first["agent"], first["wins"], first["points"]) == ("general", "3", "25")
    assert Image.open("cup/win-rates.png").width > 200
    assert evoplay(f"{line} --out cup").refused("cup", "other agents, games or settings")


def test_eval_plays_the_same_episodes():
    [row] = runs.tournament("mcts", game="henyard", episodes=2, **SHORT).overall
    alone = runs.evaluate("mcts", game="henyard", episodes=2, **SHORT)
    assert (row.wins, row.mean_score, row.mean_steps) == (
        alone.wins,
        alone.mean_score,
        alone.mean_steps,
    )


def test_an_interrupted_tournament_ends_like_an_unbroken_one():
    def interrupt(done, total):
        if done == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runs.tournament(**FIELD, out="broken", progress=interrupt, workers=1)
    kept = lines("broken")
    Path("broken/episodes.jsonl").write_text("\n".join(kept) + '\n{"format":1,"ke')
    counts = []
    resumed = runs.tournament(**FIELD, out="broken", progress=lambda done, _: counts.append(done))
    assert counts == list(range(8, 21)) and lines("broken")[:7] == kept
    assert resumed.games == runs.tournament(**FIELD, out="whole").games


def test_more_episodes_play_only_what_is_missing():
    runs.tournament(**FIELD, out="cup")
    first = lines("cup")
    runs.tournament(**FIELD, out="cup", episodes=2)
    assert lines("cup")[:20] == first and len(lines("cup")) == 40


def test_a_damaged_record_is_named(evoplay):
    line = "tournament random --game crypt --out cup"
    evoplay(line)
    Path("cup/episodes.jsonl").write_text("\n".join(["{}", *lines("cup")]))
    assert evoplay(line).refused("episodes.jsonl, line 1")


DYING = """
import os, multiprocessing, time
from pathlib import Path
from evoplay.evo.planners import Planner

class Mortal(Planner):
    def choose(self):
        marker = Path(__file__).with_name("died")
        if multiprocessing.parent_process() and not marker.exists():
            marker.touch()
            os._exit(1)
        if not marker.exists():
            time.sleep(0.05)  # Leave work for the pool.
        return int(self.random.choice(self.model.moves))
"""


def test_workers_and_their_deaths_change_nothing(monkeypatch):
    monkeypatch.setattr(scheduler, "_SECONDS_ALONE", 0)
    Path("mortal.py").write_text(DYING)
    field = FIELD | {"agents": ["mortal.py:Mortal", "mcts"], "episodes": 3}
    shared = runs.tournament(**field, out="two", workers=2)
    assert Path("died").exists()
    assert shared.games == runs.tournament(**field, out="one", workers=1).games


def test_champions_meet_planners():
    result = runs.tournament(["mountaineer", "random"], level="summit")
    assert [(row.agent, row.wins) for row in result.overall] == [("mountaineer", 1), ("random", 0)]


def test_a_champion_brings_its_game_and_its_way_of_seeing_it(small_run):
    odd = {"game.releases_jump": False, "game.view_radius": 3, "game.mode": "large"}
    small_run("odd", settings=odd, level="kilns")
    rows = {row.agent: row for row in runs.tournament(["odd", "mountaineer"]).overall}
    assert rows["odd"].mean_score == runs.evaluate("odd").mean_score
    on_the_same_terms = runs.evaluate("mountaineer", level="kilns", settings={"game.mode": "large"})
    assert rows["mountaineer"].mean_score == on_the_same_terms.mean_score


def test_max_ticks_binds_every_agent_and_each_game_has_its_own():
    result = runs.tournament(["mountaineer", "random"], settings={"episode.max_ticks": 5})
    assert [row.mean_steps for row in result.overall] == [5, 5]
    Path("g.py").write_text(ENDLESS)
    result = runs.tournament("random", game=["g.py:Endless", "g.py:Short"])
    assert [row.mean_steps for [row] in result.games.values()] == [2000, 50]


ENDLESS = """
class Endless:
    actions, score = ("a", "b"), 0
    def __init__(self, level, random): pass
    def step(self, action): self.score += action
    def observe(self): return [0]

class Short(Endless):
    episode_defaults = {"max_ticks": 50}
"""


def test_an_edit_to_an_imported_neighbour_is_noticed(evoplay):
    Path("g.py").write_text("from walks import Short")
    Path("walks.py").write_text(ENDLESS)
    line = "tournament random --game g.py:Short --out cup"
    assert evoplay(line).status == evoplay(line).status == 0
    Path("walks.py").write_text(ENDLESS.replace("+=", "-="))
    assert evoplay(line).refused("earlier version")


def test_a_users_agent_lists_its_settings(evoplay):
    example = Path(__file__).parents[2] / "examples/hill_climber.py"
    Path("mine.py").write_text(example.read_text())
    assert "length=20" in evoplay("list mine.py:HillClimber").out


@pytest.mark.parametrize("agent", ["rhea", "mcts", "general"])
def test_watch_draws_what_a_planner_considers(agent, evoplay):
    line = f"watch {agent} --game crypt --calls 300 --set episode.max_ticks=6 --out film.gif"
    assert evoplay(line).status == 0
    assert Image.open("film.gif").n_frames > 3


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tournament rhae mcts", ["rhae", "'rhea'"]),
        ("tournament mcts --calls 0", ["calls"]),
        ("tournament astar --game henyard", ["astar", "chance"]),
        ("tournament mcts --game crypt --game wharf --level crypt_lvl0", ["--level"]),
        ("eval mcts --game gym:CartPole-v1", ["cannot be copied"]),
    ],
)
def test_mistakes_are_named_and_leave_no_folder(line, words, evoplay):
    assert evoplay(line).refused(*words)
    assert not Path("results").exists()
