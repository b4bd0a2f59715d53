"""Answers a player's queries: paths, available abilities and placement."""

import numpy as np
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import query_pb2

from gamedata import traits
from gamedata.recipes import ADDON_OFFSET, BY_ABILITY, RECIPES, How
from gamedata.units import TYPES
from maps.atlas import walking_distances
from maps.terrain import Point
from sim import purchases, state
from sim.game import Game
from sim.protocol.sight import Sight
from sim.rules import RULES
from sim.sites import snap
from sim.state import Record

_UNAFFORDABLE = (error.NotEnoughMinerals, error.NotEnoughVespene, error.NotEnoughFood)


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
                entry.abilities.add(ability_id=ability)
    for site in request.placements:
        response.placements.add(result=_placement(game, owner, site.ability_id, (site.target_pos.x, site.target_pos.y)))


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
    rows = RULES.repertoire[unit["type"]]
    usable = RULES.abilities[rows[(rows >= 0) & (unit["built"] >= 1)]]
    ready = (usable["upgrade"] == 0) | (game.players["upgrades"][unit["owner"]][usable["upgrade"]] != 0)
    ready &= (usable["does"] != state.RETURN) | (unit["cargo"] > 0)
    if not ignore_costs:
        ready &= (usable["energy"] <= unit["energy"]) & ((usable["cooldown"] == 0) | (unit["ready_at"] <= game.loop))
    allowed = (error.Success, *(_UNAFFORDABLE if ignore_costs else ()))
    recipes = (recipe for recipe in RECIPES.values() if purchases.can_make(game, unit, recipe))
    return usable["id"][ready].tolist() + [
        one.ability for one in recipes if purchases.check(game, unit, one) in allowed
    ]


def _placement(game: Game, owner: int, ability: int, place: Point) -> int:
    recipe = BY_ABILITY.get(ability)
    if recipe is None or recipe.how not in (How.BUILD, How.ADDON):
        return error.NotSupported
    if not game.is_on_map(place):
        return error.CantBuildLocationInvalid
    if TYPES["traits"][recipe.product] & traits.ADDON:
        place = place[0] + ADDON_OFFSET[0], place[1] + ADDON_OFFSET[1]
    return game.sites.check(owner, recipe.product, *snap(recipe.product, *place), known_only=True)
