"""Answers a player's queries: paths, available abilities and placement."""

import numpy as np
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import query_pb2
from sc2.ids.ability_id import AbilityId

from gamedata import traits
from gamedata.abilities.spell import Aim
from gamedata.recipes import BY_ABILITY, How, beside
from maps.atlas import walking_distances
from maps.terrain import Point
from sim import purchases
from sim.cancelling import cancel_ability
from sim.game import Game
from sim.protocol.data import aim_of
from sim.protocol.sight import Sight
from sim.reshaping import SITED
from sim.rules import RULES, rows_of
from sim.sites import snap
from sim.state import Record

_UNAFFORDABLE = (
    error.NotEnoughMinerals,
    error.NotEnoughVespene,
    error.NotEnoughFood,
    error.NotEnoughEnergy,
    error.Cooldown,
)
_ORDERED_AS = {AbilityId.ARCHON_WARP_TARGET.value: AbilityId.MORPH_ARCHON.value}


def answer(sight: Sight, request: query_pb2.RequestQuery, response: query_pb2.ResponseQuery) -> None:
    game, owner = sight.game, sight.owner
    for path in request.pathing:
        unit = game.find(sight.real_tag(path.unit_tag) or 0)
        start = (path.start_pos.x, path.start_pos.y) if unit is None else (float(unit["x"]), float(unit["y"]))
        flies = unit is not None and bool(unit["traits"] & traits.FLYING)
        response.pathing.add(distance=_distance(sight, start, (path.end_pos.x, path.end_pos.y), flies))
    for asked in request.abilities:
        entry = response.abilities.add(unit_tag=asked.unit_tag)
        if (unit := game.find(asked.unit_tag)) is not None and unit["owner"] == owner:
            entry.unit_type_id = unit["type"]
            for ability in _abilities(game, unit, request.ignore_resource_requirements):
                entry.abilities.add(ability_id=ability, requires_point=aim_of(ability) == Aim.POINT)
    for site in request.placements:
        response.placements.add(result=_placement(game, owner, site))


def _distance(sight: Sight, start: Point, end: Point, flies: bool) -> float:
    """0 means that there is no path."""
    if not (sight.game.is_on_map(start) and sight.game.is_on_map(end)):
        return 0
    if flies:
        return float(np.hypot(start[0] - end[0], start[1] - end[1]))
    grid, cell = sight.pathing(), (int(end[1]), int(end[0]))
    walk = walking_distances(grid, np.array([start]))[0][cell]
    return float(walk) if grid[cell] and np.isfinite(walk) else 0


def _abilities(game: Game, unit: Record, ignore_costs: bool) -> list[int]:
    allowed = (error.Success, *(_UNAFFORDABLE if ignore_costs else ()))
    known = RULES.abilities["id"][rows_of(unit["type"])]
    results = game.ask(unit["slot"], known).tolist()
    usable = [
        _ORDERED_AS.get(one, one) for one, result in zip(known.tolist(), results, strict=True) if result in allowed
    ]
    usable += [one.ability for one in purchases.on_card(game, unit) if purchases.check(game, unit, one) in allowed]
    return [*usable, *filter(None, [cancel_ability(game, unit)])]


def _placement(game: Game, owner: int, site: query_pb2.RequestQueryBuildingPlacement) -> int:
    recipe, place = BY_ABILITY.get(site.ability_id), (site.target_pos.x, site.target_pos.y)
    if site.ability_id not in SITED and (recipe is None or recipe.how not in purchases.SITED):
        return error.NotSupported
    if not game.is_on_map(place):
        return error.CantBuildLocationInvalid
    if recipe is None:
        return game.sites.check(owner, SITED[site.ability_id], *snap(SITED[site.ability_id], *place), known_only=True)
    if recipe.how is How.ADDON:
        place = beside(place)
    return purchases.check_site(
        game, owner, recipe, *(place if recipe.how is How.WARP else snap(recipe.product, *place))
    )
