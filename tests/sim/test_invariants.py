"""Whatever is ordered, of whatever units."""

import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api

from gamedata import traits
from gamedata.recipes import RESEARCHES, UPGRADE_COUNT
from gamedata.tables import NOWHERE, as_bytes
from gamedata.units import TYPES
from maps.practice import build
from sim import ordering, purchases, state
from sim.battles import Battles
from sim.ground import CLIFF, NARROW, new_ground
from sim.rules import RULES, SIMULATED, rows_of
from tests.stage import stage

CANCEL, CANCEL_LAST = 3659, 3671
KINDS = np.array(sorted(SIMULATED))
MOBILE = KINDS[TYPES["width"][KINDS] == 0]


def check_units(units, room):
    units = units[units["state"] == state.ALIVE]
    for name in (name for name in units.dtype.names if units[name].dtype.kind == "f"):
        assert np.isfinite(units[name]).all(), name
    assert ((units["life"] > 0) & (units["life"] <= units["life_max"])).all()
    assert ((units["shield"] >= 0) & (units["shield"] <= TYPES["shields"][units["type"]])).all()
    assert ((units["energy"] >= 0) & (units["energy"] <= TYPES["energy"][units["type"]])).all()
    walkers = units[(units["traits"] & traits.FLYING == 0) & (TYPES["width"][units["type"]] == 0)]
    least = np.where(walkers["traits"] & traits.CLIMBS, CLIFF, NARROW)
    assert (room[walkers["y"].astype(int), walkers["x"].astype(int)] >= least).all()


def whim(rng, unit, units, extra=()):
    """An ability that the unit has, aimed at a unit or a place near it, or at nothing."""
    ability = int(rng.choice([*RULES.abilities["id"][rows_of(unit["type"])], *extra, 1]))
    far = np.hypot(units["x"] - unit["x"], units["y"] - unit["y"]) + 99 * (units["state"] != state.ALIVE)
    target = int(units["tag"][rng.choice(far.argsort()[:8])])
    place = (float(unit["x"] + rng.uniform(-7, 7)), float(unit["y"] + rng.uniform(-7, 7)))
    return [(ability, 0, None), (ability, target, None), (ability, 0, place)]


def melee(seed):
    rng, terrain = np.random.default_rng(seed), build("Sandbox").terrain
    upgrades = np.ones((4, 2, UPGRADE_COUNT))
    battles = Battles.start(
        new_ground(terrain.walkable, terrain.height, terrain.area),
        *(rng.choice(MOBILE, (4, 30)), np.arange(30) % 2 + 1, rng.uniform(28, 46, (4, 30, 2)), upgrades, np.arange(4)),
    )
    battles.worlds.units["energy"] = TYPES["energy"][battles.worlds.units["type"]]
    return battles


def brawl(battles, seed, steps):
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        for battle, units in enumerate(battles.worlds.units):
            for unit in units[(units["state"] == state.ALIVE) & (rng.random(len(units)) < 0.2)]:
                for ability, target, place in whim(rng, unit, units):
                    battles.give([battle], unit["slot"], ability, target, *(place or (NOWHERE, NOWHERE)))
        battles.advance(8)
        yield battles


@pytest.mark.parametrize("seed", range(6))
def test_a_battle_stays_sound_and_its_copy_plays_out_alike(seed):
    battles = melee(seed)
    for _ in brawl(battles, seed, 15):
        check_units(battles.worlds.units.ravel(), battles.ground.room)
    copy = battles.take(np.arange(len(battles)))
    for _ in zip(brawl(battles, 1, 30), brawl(copy, 1, 30), strict=True):
        check_units(battles.worlds.units.ravel(), battles.ground.room)
    assert np.array_equal(as_bytes(copy.worlds.units), as_bytes(battles.worlds.units))
    assert (battles.worlds.players["dealt_life"][:, 1:] > 0).all()


def random_game(seed, steps):
    rng = np.random.default_rng(seed)
    session = stage(*rng.choice(["Terran", "Protoss", "Zerg"], 2), seed=seed)
    game = session.game
    game.players["minerals"][1:] = game.players["gas"][1:] = 20_000
    game.players["upgrades"][1:, rng.choice(list(RESEARCHES), 40)] = True
    for kind in rng.choice(KINDS, 90).tolist():
        place = dict(zip("xy", rng.uniform(20, 60, 2), strict=True))
        created = {"unit_type": kind, "owner": int(rng.integers(1, 3)), "pos": place, "quantity": 1}
        assert not session.ask(debug={"debug": [{"create_unit": created}]}).error
    for _ in range(steps):
        for slot in rng.choice(np.concatenate([game.of(1), game.of(2)]), 12):
            unit = game.units[slot]
            extra = [*(one.ability for one in purchases.on_card(game, unit)), CANCEL, CANCEL_LAST, ordering.MERGE]
            for order in whim(rng, unit, game.units, extra):
                ordering.order(game, unit["owner"], [int(unit["tag"])], *order, rng.random() < 0.2)
        if session.step(int(rng.integers(1, 30))).status == api.ended:
            break
        yield session


@pytest.mark.parametrize("seed", range(6))
def test_a_game_stays_sound_and_no_resources_come_from_nothing(seed):
    for session in random_game(seed, 120):
        game = session.game
        check_units(game.units, game.ground.room)
        players = game.players[1:]
        for name in ("minerals", "gas"):
            assert (players[name] >= 0).all()
            assert players[name] + players[f"spent_{name}"] == pytest.approx(
                20_000 + players[f"collected_{name}"], abs=1
            )
            # Only a building that a debug request made for nothing can be salvaged at a profit.
            assert (players[f"spent_{name}"] >= -300).all()
        mined = game.board.neutrals["contents"].sum() - game.units["contents"][: len(game.board.neutrals)].sum()
        assert (players["collected_minerals"] + players["collected_gas"]).sum() <= mined
        tags = [unit.tag for unit in session.observe().observation.raw_data.units if unit.tag]
        assert len(tags) == len(set(tags))


def test_the_same_seed_gives_the_same_observations():
    first, second = ([session.observe().SerializeToString() for session in random_game(7, 30)] for _ in range(2))
    assert first == second
