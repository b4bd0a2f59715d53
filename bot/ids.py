"""Rewrites a game's messages into python-sc2's ids and back, and makes ids that the library lacks harmless."""

from collections.abc import Iterable, MutableSequence
from typing import Any

from loguru import logger
from s2clientprotocol import data_pb2, raw_pb2, sc2api_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from gamedata.names import match_abilities, match_names, match_unit_types

# Types that exist only for the game's menus lend their ids to types that the library lacks.
STRANGER, *SPARE_TYPES = (kind.value for kind in UnitTypeId if kind.name.endswith("ACGLUESCREENDUMMY"))
BUSY = AbilityId.TAUNT_TAUNT.value  # an order that we cannot name still shows that its unit is not idle


class IdMap(dict[int, int]):
    """From the game's ids to ours. One that it lacks is logged once, and reads as `otherwise` from then on."""

    def __init__(self, what: str, known: dict[int, int], otherwise: int = 0) -> None:
        super().__init__(known)
        self.what, self.otherwise = what, otherwise

    def __missing__(self, theirs: int) -> int:
        logger.info("the game uses an unknown {} id, {}; playing on", self.what, theirs)
        self[theirs] = self.otherwise
        return self.otherwise

    def rewrite(self, entries: Iterable[Any], field: str) -> None:
        for entry in entries:
            setattr(entry, field, self[getattr(entry, field)])

    def rewrite_list(self, ids: MutableSequence[int]) -> None:
        """Drops the unknown."""
        ours = [one for one in map(self.__getitem__, ids) if one]
        if ours != list(ids):
            ids[:] = ours


class Ids:
    def __init__(self, data: sc2api_pb2.ResponseData) -> None:
        lent = {STRANGER, *SPARE_TYPES}
        types = match_unit_types(data.units)
        strangers = [unit.unit_id for unit in data.units if unit.unit_id not in types and unit.name]
        types = {theirs: ours for theirs, ours in types.items() if ours not in lent}
        self.types = IdMap("unit type", types | dict(zip(strangers, SPARE_TYPES, strict=False)), STRANGER)
        self.abilities = IdMap("ability", match_abilities(data.abilities), BUSY)
        self.upgrades = IdMap("upgrade", match_names(UpgradeId, ((one.upgrade_id, one.name) for one in data.upgrades)))
        self.buffs = IdMap("buff", match_names(BuffId, ((one.buff_id, one.name) for one in data.buffs)))
        self.effects = IdMap("effect", match_names(EffectId, ((one.effect_id, one.name) for one in data.effects)))
        self._their_abilities = {ours: theirs for theirs, ours in self.abilities.items()}

    def data(self, theirs: sc2api_pb2.ResponseData) -> sc2api_pb2.ResponseData:
        ours = sc2api_pb2.ResponseData()
        for name, field, ids in (
            ("units", "unit_id", self.types),
            ("abilities", "ability_id", self.abilities),
            ("upgrades", "upgrade_id", self.upgrades),
            ("buffs", "buff_id", self.buffs),
            ("effects", "effect_id", self.effects),
        ):
            # Where several of their types become one of ours, the first describes it.
            entries = {
                ids[getattr(one, field)]: one for one in reversed(getattr(theirs, name)) if getattr(one, field) in ids
            }
            getattr(ours, name).extend(reversed(entries.values()))
            ids.rewrite(getattr(ours, name), field)
        for unit in ours.units:
            unit.available = True  # or the library would raise on meeting one
            unit.ability_id = self.abilities.get(unit.ability_id, 0)
            unit.unit_alias, unit.tech_requirement = (
                self.types.get(one, 0) for one in (unit.unit_alias, unit.tech_requirement)
            )
            unit.tech_alias[:] = [self.types[one] for one in unit.tech_alias if one in self.types]
        for ability in ours.abilities:
            ability.remaps_to_ability_id = self.abilities.get(ability.remaps_to_ability_id, 0)
        for upgrade in ours.upgrades:
            upgrade.ability_id = self.abilities.get(upgrade.ability_id, 0)
        # Of a type that even the game's data leaves out, assume a middling fighter.
        stranger = ours.units.add(
            unit_id=STRANGER, name="Unknown", available=True, mineral_cost=150, movement_speed=2.5
        )
        stranger.weapons.add(type=data_pb2.Weapon.Any, damage=12, attacks=1, range=5, speed=1)
        if BUSY not in self._their_abilities:
            ours.abilities.add(ability_id=BUSY, link_name="Unknown")
        return ours

    def observation(self, response: sc2api_pb2.ResponseObservation) -> None:
        raw, types, abilities = response.observation.raw_data, self.types, self.abilities
        for unit in raw.units:
            if (ours := types[unit.unit_type]) != unit.unit_type:
                unit.unit_type = ours
            if unit.alliance != raw_pb2.Neutral:
                for order in unit.orders:
                    order.ability_id = abilities[order.ability_id]
                if unit.buff_ids:
                    self.buffs.rewrite_list(unit.buff_ids)
                if unit.cargo_space_taken:
                    types.rewrite(unit.passengers, "unit_type")
        self.upgrades.rewrite_list(raw.player.upgrade_ids)
        self.effects.rewrite(raw.effects, "effect_id")
        abilities.rewrite(response.action_errors, "ability_id")
        del response.actions[:]  # the echo of our own orders, which nothing reads

    def request(self, request: sc2api_pb2.Request) -> None:
        commands = [
            one.action_raw.unit_command for one in request.action.actions if one.action_raw.HasField("unit_command")
        ]
        for entry in (*commands, *request.query.placements):
            entry.ability_id = self._their_abilities.get(entry.ability_id, 0)
