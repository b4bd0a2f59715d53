"""Training and play must see a fight alike and decide alike."""

import asyncio

import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import Loadout
from bot.playing import Fixture, host
from combat.actions import options
from combat.features import features
from combat.policies import load_policy
from gamedata.recipes import RESEARCHES
from gamedata.tables import type_id
from sim.protocol.sockets import LocalSocket
from training.scenarios import Scenario
from training.staging import Stage

ARMIES = [
    (
        {"Marine": 8, "SiegeTank": 1, "Medivac": 1, "Ghost": 1, "Cyclone": 1},
        {"Zealot": 4, "HighTemplar": 1, "DarkTemplar": 1},
    ),
    ({"Stalker": 4, "Sentry": 1, "Disruptor": 1, "VoidRay": 1}, {"Roach": 6, "Ravager": 2, "Zergling": 4}),
    ({"Roach": 5, "Ravager": 2, "Infestor": 2, "Hydralisk": 2}, {"Marine": 14, "Banshee": 1, "Marauder": 2}),
]


@pytest.mark.parametrize(("own", "enemy"), ARMIES)
def test_the_protocol_and_the_arena_lead_to_the_same_features_and_orders(own, enemy):
    armies = ({type_id(name): count for name, count in army.items()} for army in (own, enemy))
    stage = Stage(Scenario("", *armies, frozenset(RESEARCHES), frozenset(RESEARCHES), "scripted"), 0)
    policy, driver, pairs = load_policy("learned"), load_policy("scripted"), []

    def watched(played):
        trained = stage.arena.views()[0]
        stage.arena.remember(trained, driver(trained))
        # The bot splits an army that has drifted apart, and minds only the enemies near it.
        same = [np.array_equal(*(getattr(one, side)["tag"] for one in (played, trained))) for side in ("own", "enemy")]
        if all(same) and played.in_contact.all():
            pairs.append((played, trained))
        return driver(played)

    fixture = Fixture(*stage.skirmish.races.values(), api.Hard, api.RandomBuild, 0, 1.6)
    assert asyncio.run(host(LocalSocket(stage), "map", fixture, Loadout(watched))).errors == 0
    assert len(pairs) > 10 and any(len(options(played).casts) for played, _ in pairs)
    for played, trained in pairs:
        expected = features(trained, options(trained))
        for name, column in features(played, options(played)).items():
            assert column == pytest.approx(expected[name], abs=2e-3), name
        ours, theirs = policy(played), policy(trained)
        assert (ours.actions == theirs.actions).all()
        assert (
            ours.orders[["tag", "ability", "target"]].tolist() == theirs.orders[["tag", "ability", "target"]].tolist()
        )
