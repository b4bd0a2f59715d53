"""Matches a game's ids to python-sc2's by name. The numbers differ between builds, and even between maps."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache

from s2clientprotocol import data_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId


def as_text(field: str | bytes) -> str:
    """Protobuf hands over a string that is not UTF-8 as bytes."""
    return field if isinstance(field, str) else field.decode(errors="replace")


def _key(name: str) -> str:
    return name.upper().replace(" ", "_").replace("@", "").lstrip("_")


@cache
def _members(ids: type[Enum]) -> dict[str, int]:
    return {_key(name): member.value for name, member in ids.__members__.items()}


def _match(ids: type[Enum], spellings: Iterable[tuple[int, list[str]]]) -> dict[int, int]:
    members = _members(ids)
    candidates = {theirs: [members[key] for key in map(_key, names) if key in members] for theirs, names in spellings}
    # Several abilities can share a name, so the one that also has the library's number takes it first.
    matched = {theirs: theirs for theirs, ours in candidates.items() if theirs in ours}
    taken = set(matched)
    for theirs, ours in candidates.items():
        if theirs not in matched and (free := [one for one in ours if one not in taken]):
            matched[theirs] = free[0]
            taken.add(free[0])
    return matched


def match_names(ids: type[Enum], names: Iterable[tuple[int, str]]) -> dict[int, int]:
    """The library's id for each of the game's (id, name) that it knows."""
    return _match(ids, ((theirs, [name]) for theirs, name in names))


def match_abilities(abilities: Iterable[data_pb2.AbilityData]) -> dict[int, int]:
    """Likewise for abilities, which the library names by link and button or else by their friendly name."""
    return _match(
        AbilityId,
        (
            (one.ability_id, [f"{one.link_name}_{one.button_name or one.link_name}", one.friendly_name])
            for one in abilities
            if one.button_name or one.link_index == 0 or one.remaps_to_ability_id
        ),
    )


def match_unit_types(units: Sequence[data_pb2.UnitTypeData]) -> dict[int, int]:
    """Likewise for unit types. A resource that the library lacks becomes a plain one."""
    kinds = {unit.unit_id: UnitTypeId.MINERALFIELD.value for unit in units if unit.has_minerals}
    kinds |= {unit.unit_id: UnitTypeId.VESPENEGEYSER.value for unit in units if unit.has_vespene and not unit.race}
    return kinds | match_names(UnitTypeId, ((unit.unit_id, unit.name) for unit in units))
