"""Training and play must see a fight alike and decide alike."""

from dataclasses import replace

import numpy as np
import pytest

from combat.actions import options
from combat.features import features
from combat.policies import load_policy
from combat.squads import Commander
from gamedata.catalog import Catalog
from sim import state
from sim.battles import Battles
from tests.stage import stage
from training.arena import Arena, Site
from world.frame import Frame
from world.knowledge import Knowledge


@pytest.mark.parametrize("seed", range(3))
def test_the_protocol_and_the_arena_lead_to_the_same_features_and_orders(seed):
    game = stage(enemy="Protoss", seed=seed)
    game.grant("Stimpack")
    own = (
        game.spawn("Marine", 1, (50.0, 30.0), 10)
        + game.spawn("SiegeTank", 1, (48.0, 27.0), 2)
        + game.spawn("Medivac", 1, (48.0, 32.0), 2)
    )
    enemy = game.spawn("Zealot", 2, (58.0, 30.0), 5) + game.spawn("Stalker", 2, (60.0, 26.0), 3)
    game.order(own, "ATTACK", (60.0, 30.0))
    game.step(24 + 8 * seed)
    policy, seen = load_policy("learned"), []

    frame = Frame.read(game.observe().observation, 93333)
    knowledge = Knowledge(game.ask(game_info={}).game_info, Catalog.of_game(game.ask(data={}).data), 1, frame)
    Commander(knowledge, lambda fight: seen.append(fight) or policy(fight)).orders(
        [knowledge.army], np.zeros((1, 2)), np.array([False])
    )
    (played,) = seen

    own, enemy = ([unit["slot"] for unit in side if unit["state"] == state.ALIVE] for side in (own, enemy))
    worlds = game.game.worlds
    battle = Battles(
        worlds._replace(units=worlds.units[:, own + enemy].copy(), orders=worlds.orders[:, own + enemy]),
        game.game.ground,
    )
    trained = Arena(battle, replace(Site.named("open"), walkable=knowledge.pathing), policy).views()[0]

    expected = features(trained, options(trained))
    for name, column in features(played, options(played)).items():
        assert column == pytest.approx(expected[name], abs=2e-3), name
    assert played.in_contact.all()
    assert (policy(played).actions == policy(trained).actions).all()
    assert (
        policy(played).orders[["tag", "ability", "target"]].tolist()
        == policy(trained).orders[["tag", "ability", "target"]].tolist()
    )
