"""Builds a player's observation."""

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.abilities.terran import DEFEND, ZONE_RADIUS
from gamedata.tables import FIRST_HONEST_BUILD, Array
from gamedata.units import TYPE_COUNT, TYPES
from maps.terrain import VISIBLE, pack
from sim import state
from sim.game import Game
from sim.larvae import LARVA
from sim.protocol.score import Scorer
from sim.protocol.sight import Sight
from sim.rules import EFFECTS
from sim.sites import WARP_GATE

# The radius that the game gives for each effect, which is not always the one that it has.
EFFECT_RADII = {
    EffectId.PSISTORMPERSISTENT: 1.5,
    EffectId.GUARDIANSHIELDPERSISTENT: 4,
    EffectId.TEMPORALFIELDGROWINGBUBBLECREATEPERSISTENT: 4,
    EffectId.TEMPORALFIELDAFTERBUBBLECREATEPERSISTENT: 4,
    EffectId.THERMALLANCESFORWARD: 0.15,
    EffectId.SCANNERSWEEP: 13,
    EffectId.NUKEPERSISTENT: 0.5,
    EffectId.LIBERATORTARGETMORPHDELAYPERSISTENT: ZONE_RADIUS,
    EffectId.LIBERATORTARGETMORPHPERSISTENT: ZONE_RADIUS,
    EffectId.BLINDINGCLOUDCP: 2,
    EffectId.RAVAGERCORROSIVEBILECP: 0.5,
    EffectId.LURKERMP: 0.5,
}
_WORKER = TYPES["traits"] & traits.WORKER != 0
_ARMY = (TYPES["traits"] & traits.NOT_ARMY == 0) & (TYPES["provides"] == 0)
_LIBERATORS = [UnitTypeId.LIBERATOR.value, UnitTypeId.LIBERATORAG.value]


class Observer:
    def __init__(self, game: Game, owner: int, build: int) -> None:
        self.game, self.owner, self.build = game, owner, build
        self.sight, self.scorer = Sight(game, owner), Scorer(game, owner)

    def observe(self, response: sc2api_pb2.ResponseObservation) -> None:
        game, observation, sight = self.game, response.observation, self.sight
        sight.update()
        observation.game_loop = game.loop
        raw = observation.raw_data
        raw.MergeFromString(sight.written_units(self.build < FIRST_HONEST_BUILD))
        mine = game.of(self.owner)
        mine = mine[game.units["expires_at"][mine] == 0]
        kinds = game.units["type"][mine]
        owned = np.bincount(kinds[game.units["built"][mine] >= 1], minlength=TYPE_COUNT)
        self._add_player(observation, mine, kinds, owned)
        self.scorer.fill(observation.score, owned)
        pack(sight.visibility, raw.map_state.visibility)
        pack(sight.creep, raw.map_state.creep)
        self._add_effects(raw)
        news = game.news[self.owner]
        raw.event.dead_units.extend(news.deaths)
        for tag, ability, result in news.errors:
            response.action_errors.add(unit_tag=tag, ability_id=ability, result=result)
        news.deaths.clear()
        news.errors.clear()

    def _add_effects(self, raw: raw_pb2.ObservationRaw) -> None:
        game = self.game
        shown = [(EFFECTS[row].shown, *rest) for row, *rest in game.zones[["effect", "owner", "x", "y"]].tolist()]
        for slot in np.flatnonzero((game.units["type"] == _LIBERATORS[0]) | (game.units["type"] == _LIBERATORS[1])):
            unit, order = game.units[slot], game.orders[slot, 0]
            if unit["state"] == state.ALIVE and unit["traits"] & traits.ZONED:
                shown.append((EffectId.LIBERATORTARGETMORPHPERSISTENT, unit["owner"], unit["aim_x"], unit["aim_y"]))
            elif unit["orders"] and order["ability"] == DEFEND.id.value and order["phase"] == state.STARTED:
                shown.append((EffectId.LIBERATORTARGETMORPHDELAYPERSISTENT, unit["owner"], order["x"], order["y"]))
        for kind, owner, x, y in shown:
            if kind.value and (owner == self.owner or self.sight.visibility[int(y), int(x)] == VISIBLE):
                alliance = raw_pb2.Self if owner == self.owner else raw_pb2.Enemy
                raw.effects.add(
                    effect_id=kind.value, owner=owner, alliance=alliance, radius=EFFECT_RADII[kind]
                ).pos.add(x=x, y=y)

    def _add_player(self, observation: sc2api_pb2.Observation, mine: Array, kinds: Array, owned: Array) -> None:
        game, units, player = self.game, self.game.units, self.game.players[self.owner]
        worker, common = _WORKER[kinds], observation.player_common
        common.player_id, common.minerals, common.vespene = self.owner, int(player["minerals"]), int(player["gas"])
        common.food_cap, common.food_used, common.food_workers = int(player["cap"]), int(player["supply"]), worker.sum()
        common.food_army, common.army_count = int(TYPES["supply"][kinds[~worker]].sum()), _ARMY[kinds].sum()
        idle = mine[worker]
        common.idle_worker_count = ((units["orders"][idle] == 0) & (units["berth"][idle] == 0)).sum()
        common.larva_count, common.warp_gate_count = owned[LARVA], owned[WARP_GATE]
        raw = observation.raw_data.player
        raw.camera.x, raw.camera.y = game.cameras[self.owner]
        raw.upgrade_ids.extend(np.flatnonzero(player["upgrades"]).tolist())
        if TYPES["power"][kinds].any():
            for tag, kind, x, y in units[["tag", "type", "x", "y"]][game.sites.power_sources(self.owner)].tolist():
                raw.power_sources.add(pos={"x": x, "y": y}, radius=TYPES["power"][kind], tag=tag)
