"""Builds a player's observation, hiding all that the game hides."""

from collections import Counter, namedtuple

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2, score_pb2
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId

from gamedata import traits
from gamedata.abilities import BUFFS, SCAN_RADIUS
from gamedata.tables import Array, select
from gamedata.units import KITS, RACES, TYPES
from maps.terrain import pack
from sim import state
from sim.economy import LARVA, MINING_RADIUS
from sim.game import Game
from sim.protocol.sight import NEUTRAL_OWNER, VISIBLE, Sight, ground_z
from sim.rules import HARVESTS
from sim.sites import POWER_RADIUS

FLYING_HEIGHT = 3.75
Row = namedtuple(
    "Row",
    "tag slot type owner traits x y radius built life life_max shield energy contents cooldown attack_level "
    "armor_level shield_level detected buffs orders cargo carries_gas partner victim unpowered rally rally_x rally_y",
)
_CARRIED_GAS = {
    RACES["Terran"]: BuffId.CARRYHARVESTABLEVESPENEGEYSERGAS.value,
    RACES["Protoss"]: BuffId.CARRYHARVESTABLEVESPENEGEYSERGASPROTOSS.value,
    RACES["Zerg"]: BuffId.CARRYHARVESTABLEVESPENEGEYSERGASZERG.value,
}
_PLACED = (state.MOVE, state.ATTACK, state.BUILD, state.SCAN, state.SUMMON)
_SHIELDS, _ENERGY = TYPES["shields"].tolist(), TYPES["energy"].tolist()


class Observer:
    def __init__(self, game: Game, owner: int) -> None:
        self.game, self.owner = game, owner
        self.sight = Sight(game, owner)
        self._snapshots = (-1, b"")

    def observe(self, response: sc2api_pb2.ResponseObservation) -> None:
        game, observation = self.game, response.observation
        self.sight.update()
        observation.game_loop = game.loop
        raw = observation.raw_data
        if self._snapshots[0] != self.sight.version:
            remembered = raw_pb2.ObservationRaw(units=[one.message for one in self.sight.snapshots.values()])
            self._snapshots = self.sight.version, remembered.SerializeToString()
        raw.MergeFromString(self._snapshots[1])
        self._add_units(raw)
        self._add_player(observation)
        self._add_score(observation.score)
        pack(self.sight.visibility, raw.map_state.visibility)
        pack(game.ground.creep & (self.sight.visibility == VISIBLE), raw.map_state.creep)
        scans = game.worlds.scans[0]
        for x, y, _, owner in scans[scans["until"] > game.loop].tolist():
            if self.sight.visibility[int(y), int(x)] == VISIBLE:
                effect = raw.effects.add(effect_id=EffectId.SCANNERSWEEP.value, owner=owner, radius=SCAN_RADIUS)
                effect.alliance = raw_pb2.Self if owner == self.owner else raw_pb2.Enemy
                effect.pos.add(x=x, y=y)
        news = game.news[self.owner]
        raw.event.dead_units.extend(news.deaths)
        for tag, ability, result in news.errors:
            response.action_errors.add(unit_tag=tag, ability_id=ability, result=result)
        news.deaths.clear()
        news.errors.clear()

    def _add_units(self, raw: raw_pb2.ObservationRaw) -> None:
        units = self.game.units
        slots = np.flatnonzero((units["state"] == state.ALIVE) & (units["seen"] >> self.owner & 1 != 0))
        shown = select(units, slots)
        heights = ground_z(self.game, shown["x"], shown["y"]) + FLYING_HEIGHT * (shown["traits"] & traits.FLYING != 0)
        facings = np.arctan2(shown["facing_y"], shown["facing_x"]) % (2 * np.pi)
        rows = map(Row._make, zip(*(shown[name].tolist() for name in Row._fields), strict=True))
        miners = self._miners()
        for row, z, facing in zip(rows, heights.tolist(), facings.tolist(), strict=True):
            unit = raw.units.add()
            unit.tag, unit.unit_type, unit.owner = row.tag, row.type, row.owner or NEUTRAL_OWNER
            place = unit.pos
            place.x, place.y, place.z = row.x, row.y, z
            unit.facing, unit.radius, unit.build_progress = facing, row.radius, row.built
            unit.alliance = raw_pb2.Self if row.owner == self.owner else raw_pb2.Enemy if row.owner else raw_pb2.Neutral
            if row.traits & traits.FLYING:
                unit.is_flying = True
            if not row.detected >> self.owner & 1:
                unit.display_type, unit.cloak = raw_pb2.Hidden, raw_pb2.Cloaked
                continue
            self._add_condition(unit, row)
            if row.owner == self.owner:
                self._add_private(raw, unit, row, miners)

    def _add_condition(self, unit: raw_pb2.Unit, row: Row) -> None:
        """What anyone sees who can target the unit."""
        unit.display_type, unit.cloak = raw_pb2.Visible, raw_pb2.NotCloaked
        unit.health, unit.health_max = row.life, row.life_max
        if row.traits & traits.CLOAKED:
            unit.cloak = raw_pb2.CloakedAllied if row.owner == self.owner else raw_pb2.CloakedDetected
        if _SHIELDS[row.type]:
            unit.shield, unit.shield_max, unit.shield_upgrade_level = row.shield, _SHIELDS[row.type], row.shield_level
            unit.is_powered = bool(row.traits & traits.NEEDS_POWER) and not row.unpowered
        if _ENERGY[row.type]:
            unit.energy, unit.energy_max = row.energy, _ENERGY[row.type]
        if row.attack_level or row.armor_level:
            unit.attack_upgrade_level, unit.armor_upgrade_level = row.attack_level, row.armor_level
        if row.traits & traits.MINERALS:
            unit.mineral_contents = row.contents
        elif row.traits & (traits.GEYSER | traits.REFINERY):
            geyser = self.game.find(row.partner)
            unit.vespene_contents = row.contents if geyser is None else geyser["contents"]
        if row.buffs:
            unit.buff_ids.extend(buff.id.value for index, buff in enumerate(BUFFS) if row.buffs >> index & 1)
        if row.cargo:
            gas = _CARRIED_GAS[self.game.races[row.owner]]
            unit.buff_ids.append(gas if row.carries_gas else BuffId.CARRYMINERALFIELDMINERALS.value)

    def _add_private(
        self, raw: raw_pb2.ObservationRaw, unit: raw_pb2.Unit, row: Row, miners: dict[int, tuple[int, int]]
    ) -> None:
        """What only its owner sees."""
        aliases = self.sight.aliases
        if row.cooldown > 0:
            unit.weapon_cooldown = row.cooldown
        if row.victim:
            unit.engaged_target_tag = row.victim
        if row.traits & traits.STRUCTURE:
            unit.assigned_harvesters, unit.ideal_harvesters = miners.get(row.tag, (0, 0))
            addon = self.game.find(row.partner)
            if addon is not None and addon["traits"] & traits.ADDON and addon["built"] >= 1:
                unit.add_on_tag = row.partner
            if row.rally_x:
                unit.rally_targets.add(
                    point={"x": row.rally_x, "y": row.rally_y}, tag=aliases.get(row.rally, row.rally) or None
                )
        for place in range(row.orders):
            target, x, y, progress, loops, _, ability, product, _, _, does, phase = self.game.orders.item(
                row.slot, place
            )
            if does == state.GATHER and phase == state.STARTED:
                ability, target = HARVESTS[row.type][1].value, row.partner
            order = unit.orders.add(ability_id=ability)
            if does == state.PRODUCE:
                order.progress = progress / loops if loops else 0
            elif target and (does != state.CONSTRUCT or TYPES["traits"][product] & traits.REFINERY):
                order.target_unit_tag = aliases.get(target, target)
            elif does in _PLACED or does == state.CONSTRUCT:
                order.target_world_space_pos.x, order.target_world_space_pos.y = x, y
            if does == state.BUILD:
                planned = raw.units.add(display_type=raw_pb2.Placeholder, alliance=raw_pb2.Self, unit_type=product)
                planned.owner, planned.radius, planned.pos.x, planned.pos.y = self.owner, TYPES["radius"][product], x, y

    def _miners(self) -> dict[int, tuple[int, int]]:
        """The assigned and the ideal number of workers, by the tag of each finished town hall and refinery."""
        game, units = self.game, self.game.units
        mine = game.of(self.owner)
        kinds, built = units["traits"][mine], units["built"][mine] >= 1
        workers = mine[(kinds & traits.WORKER != 0) & (units["orders"][mine] > 0)]
        working = Counter(game.orders["target"][workers, 0][game.orders["does"][workers, 0] == state.GATHER].tolist())
        counts = {}
        for tag, geyser in units[["tag", "partner"]][mine[built & (kinds & traits.REFINERY != 0)]].tolist():
            source = game.find(geyser)
            counts[tag] = working[tag], 3 * int(source is not None and source["contents"] > 0)
        fields = np.flatnonzero((units["traits"] & traits.MINERALS != 0) & (units["state"] == state.ALIVE))
        places = units["x"][fields] + 1j * units["y"][fields]
        for hall in mine[built & (kinds & traits.HALL != 0)]:
            near = units["tag"][
                fields[abs(places - complex(units["x"][hall], units["y"][hall])) < MINING_RADIUS]
            ].tolist()
            counts[int(units["tag"][hall])] = sum(working[tag] for tag in near), 2 * len(near)
        return counts

    def _add_player(self, observation: sc2api_pb2.Observation) -> None:
        game, units, player = self.game, self.game.units, self.game.players[self.owner]
        mine = game.of(self.owner)
        kinds: Array = units["traits"][mine]
        worker = kinds & traits.WORKER != 0
        army = kinds & traits.NOT_ARMY == 0
        army &= TYPES["provides"][units["type"][mine]] == 0
        common = observation.player_common
        common.player_id, common.minerals, common.vespene = self.owner, int(player["minerals"]), int(player["gas"])
        common.food_cap, common.food_used, common.food_workers = int(player["cap"]), int(player["supply"]), worker.sum()
        common.food_army, common.army_count = int(TYPES["supply"][units["type"][mine[~worker]]].sum()), army.sum()
        common.idle_worker_count = (units["orders"][mine[worker]] == 0).sum()
        common.larva_count = (units["type"][mine] == LARVA).sum()
        raw = observation.raw_data.player
        raw.camera.x, raw.camera.y = game.starts[self.owner]
        raw.upgrade_ids.extend(np.flatnonzero(player["upgrades"]).tolist())
        if KITS[RACES["Protoss"]].supply in units["type"][mine]:
            for tag, x, y in units[["tag", "x", "y"]][game.sites.pylons(self.owner)].tolist():
                raw.power_sources.add(pos={"x": x, "y": y}, radius=POWER_RADIUS, tag=tag)

    def _add_score(self, score: score_pb2.Score) -> None:
        player, details = self.game.players[self.owner], score.score_details
        score.score_type = score_pb2.Score.Melee
        details.killed_value_units, details.killed_value_structures = (
            player["killed_units"],
            player["killed_structures"],
        )
        details.collected_minerals, details.collected_vespene = player["collected_minerals"], player["collected_gas"]
        details.spent_minerals, details.spent_vespene = player["spent_minerals"], player["spent_gas"]
        for resource, lost in enumerate((details.lost_minerals, details.lost_vespene)):
            lost.army, lost.technology = self.game.lost[self.owner, :, resource]
