"""Every frame recorded from the Mario AI Framework, bit for bit."""

from reference import FOLDER, episodes, needs_reference

from evoplay import games
from evoplay.games.platformer.layout import MODES, World


def snapshot(game, state, tiles_before):
    world = World.view(state.buffer)
    tiles = game.changed_tiles(state)
    return tiles, {
        "x": float(world.player.x),
        "y": float(world.player.y),
        "vx": float(world.vx),
        "vy": float(world.player.vy),
        "grounded": bool(world.player.grounded),
        "mode": MODES[world.mode],
        "status": state.outcome,
        "coins": world.coins,
        "kills": world.kills,
        "sprites": [list(sprite) for sprite in state.sprites()],
        "tiles": sorted([*at, tiles[at].name.lower()] for at in tiles.keys() - tiles_before),
    }


def replay(episode):
    level = FOLDER / "platformer/levels" / episode["level"]
    game = games.load("platformer", level, mode=episode["mode"], timer=episode["timer"])
    state, tiles = game.start(), {}
    for number, frame in enumerate(episode["frames"]):
        if number:
            state.step(episode["buttons"][number - 1])
        tiles, ours = snapshot(game, state, tiles)
        assert ours == {key: frame[key] for key in ours}, (episode["level"], number)
    world, final = game.scene(state).world, episode["final"]
    assert (world.lives, world.clock) == (final["lives"], final["time_left"])
    assert state.score == final["completion"]


@needs_reference
def test_every_frame_of_every_trace():
    files = sorted((FOLDER / "platformer/traces").glob("*.jsonl.gz"))
    replayed = [replay(episode) for file in files for episode in episodes(file)]
    assert len(replayed) == 300
