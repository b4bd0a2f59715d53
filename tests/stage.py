"""A practice game that a test can set up by hand, and then talk to through the protocol or hand to the bot."""

import asyncio
from dataclasses import replace

import numpy as np
from s2clientprotocol import error_pb2, raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId
from sc2.ids.effect_id import EffectId

from bot.loadout import Loadout
from bot.playing import Fixture, host
from gamedata.abilities.buffs import GHOST_HOLDING, UNTIL_ENDED
from gamedata.recipes import upgrade_id
from gamedata.tables import type_id
from gamedata.units import RACES, TYPES, name_of
from maps.practice import build
from sim import state
from sim.protocol.room import GUEST
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from training.policies import load_policy

# On Sandbox, with player 1 in the south-west.
HOME, PLATEAU, FIELD = (17.5, 18.5), (28.0, 28.0), (55.0, 30.0)


class Sandbox(Session):
    """Starts player 1 in the south-west, with an opponent who gives no orders, and then calls `prepare`."""

    def __init__(self, prepare=None, board=None, **seating):
        board = board or build("Sandbox")
        super().__init__(lambda _: board, **seating)
        self.prepare = prepare

    def on_join_game(self, request, response):
        room = self.room
        while self.game.starts[1] != self.setup.board.starts[0]:
            room.game = None
            room.create(replace(self.setup, seed=self.setup.seed + 1000))
        room.computer = None
        super().on_join_game(request, response)
        if self.prepare:
            self.prepare(self)

    def start(self, race="Terran", enemy="Terran", seed=0):
        players = [{"type": api.Participant}, {"type": api.Computer, "race": RACES[enemy]}]
        self.ask(create_game={"player_setup": players, "random_seed": seed})
        self.ask(join_game={"race": RACES[race]})
        return self

    def spawn(self, name, owner, place, count=1):
        units = [
            self.game.spawn(type_id(name), owner, place[0] + 0.8 * (n % 4), place[1] + 0.8 * (n // 4))
            for n in range(count)
        ]
        self.game.run(0)
        return units[0] if count == 1 else units

    def all(self, name, owner=1):
        return [self.game.units[slot] for slot in self.game.of(owner) if self.game.units["type"][slot] == type_id(name)]

    def fund(self, minerals=5000, gas=5000):
        self.game.players["minerals"][1], self.game.players["gas"][1] = minerals, gas

    def dummy(self, name, place, count=1, owner=2):
        """Units that neither move nor shoot by themselves."""
        units = self.spawn(name, owner, place, count)
        for unit in [units] if count == 1 else units:
            unit["buffs"], unit["buff_left"] = GHOST_HOLDING.bit, UNTIL_ENDED
        self.game.settle()
        return units

    def caster(self, name, place, *upgrades):
        """One of ours, with full energy, that does not shoot by itself."""
        for upgrade in upgrades:
            self.grant(upgrade)
        unit = self.dummy(name, place, owner=1)
        unit["energy"] = TYPES["energy"][unit["type"]]
        return unit

    def do(self, units, ability, target=None, loops=3):
        """Gives an order that must be taken, and plays on."""
        assert error_pb2.ActionResult.Name(self.order(units, ability, target)) == "Success"
        self.step(loops)

    def effects(self):
        return [EffectId(effect.effect_id).name for effect in self.observe().observation.raw_data.effects]

    def grant(self, upgrade, owner=1):
        self.game.players["upgrades"][owner, upgrade_id(upgrade)] = True
        self.game.settle()

    def kill(self, units):
        for unit in units:
            unit["state"] = state.DEAD
        self.game.bury()
        self.game.run(0)

    def ask(self, **request):
        return api.Response.FromString(self.handle(api.Request(**request).SerializeToString()))

    def step(self, loops):
        return self.ask(step={"count": loops})

    def observe(self):
        return self.ask(observation={}).observation

    def seen(self, name, alliance=raw_pb2.Self):
        units = self.observe().observation.raw_data.units
        return [unit for unit in units if unit.unit_type == type_id(name) and unit.alliance == alliance]

    def order(self, units, ability, target=None, queued=False):
        """`target` is a place, a tag or a unit."""
        tags = [int(unit["tag"]) for unit in (units if isinstance(units, list) else [units])]
        command = {"ability_id": AbilityId[ability].value, "unit_tags": tags, "queue_command": queued}
        if isinstance(target, tuple):
            command["target_world_space_pos"] = {"x": target[0], "y": target[1]}
        elif target is not None:
            command["target_unit_tag"] = int(target["tag"] if isinstance(target, np.void) else target)
        return self.ask(action={"actions": [{"action_raw": {"unit_command": command}}]}).action.result[0]


def health(unit):
    return float(unit["life"] + unit["shield"]) * (unit["state"] in (state.ALIVE, state.INSIDE))


def kind(unit):
    return name_of(int(unit["type"]))


def at(dx, dy=0):
    """A place on the open field."""
    return FIELD[0] + dx, FIELD[1] + dy


def stage(race="Terran", enemy="Terran", seed=0, board=None):
    """A game at loop 0."""
    return Sandbox(board=board).start(race, enemy, seed)


def duel():
    """The two sessions of a game between bots, at loop 0. Nothing here waits: step both, and then ask."""
    host = Sandbox()
    guest = Sandbox(room=host.room, seat=GUEST)
    guest.take(api.Request(join_game={"race": RACES["Zerg"]}).SerializeToString())
    host.ask(create_game={"player_setup": [{"type": api.Participant}] * 2, "random_seed": 0})
    host.ask(join_game={"race": RACES["Terran"]})
    guest.answer()
    return host, guest


def play(session, minutes, watch=None, policy="learned", enemy="Zerg", seed=0, socket=None, race="Terran", **loadout):
    """Lets the bot play a session that has not been started."""
    fixture = Fixture(RACES[race], RACES[enemy], api.Hard, api.RandomBuild, seed, minutes)
    return asyncio.run(
        host(socket or LocalSocket(session), "map", fixture, Loadout(load_policy(policy), **loadout), watch)
    )
