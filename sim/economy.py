"""The rare events of a whole game: buildings start, units appear, research ends, larvae spawn."""

import numpy as np
from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.abilities import INJECTED
from gamedata.recipes import BY_ABILITY, How, Recipe
from gamedata.units import KITS, RACES, TYPES
from sim import state
from sim.kernel.work import FIRST_LIFE
from sim.match import Match
from sim.rules import RULES
from sim.state import Record

SMART, GATHER = AbilityId.SMART.value, AbilityId.HARVEST_GATHER.value
LARVA = UnitTypeId.LARVA.value
LARVA_LOOPS = 240
NATURAL_LARVAE, INJECTED_LARVAE, MOST_LARVAE = 3, 3, 19
MINING_RADIUS = 10


def attend(match: Match) -> None:
    """Sees to every unit for which the kernels have called."""
    for slot in np.flatnonzero(match.units["called"]):
        unit = match.units[slot]
        unit["called"] = False
        if unit["state"] != state.ALIVE:
            continue
        if unit["finished"]:
            unit["finished"] = False
            _open_building(match, unit)
        for place in reversed(range(unit["orders"])):
            if match.orders["phase"][slot, place] == state.DONE and not match.is_full:
                _complete(match, unit, place)


def _complete(match: Match, unit: Record, place: int) -> None:
    order = match.orders[unit["slot"], place]
    if order["does"] in (state.SUMMON, state.SCAN):
        _land_spell(match, unit, order)
    elif not _complete_recipe(match, unit, order, BY_ABILITY[order["ability"]]):
        return
    queue = match.orders[unit["slot"]]
    queue[place:-1] = queue[place + 1 :].copy()
    unit["orders"] -= 1


def _land_spell(match: Match, caster: Record, order: Record) -> None:
    ability = RULES.abilities[order["row"]]
    if order["does"] == state.SCAN:
        scans = match.worlds.scans[0]
        scans[scans["until"].argmin()] = (order["x"], order["y"], match.loop + ability["loops"], caster["owner"])
        return
    summoned = match.spawn(ability["product"], caster["owner"], order["x"], order["y"])
    summoned["expires_at"] = match.loop + ability["loops"]
    match.tell([summoned["slot"]], GATHER, order["target"])


def _complete_recipe(match: Match, unit: Record, order: Record, recipe: Recipe) -> bool:
    """Returns whether the order is over, rather than going on to its next stage."""
    if recipe.how is How.BUILD or (recipe.how is How.ADDON and order["loops"] == 0):
        return _break_ground(match, unit, order, recipe)
    if recipe.via and unit["type"] != recipe.via:
        # Supply passes from the larva or unit to its order, since eggs and cocoons differ in what they count for.
        order["supply"] = TYPES["supply"][recipe.product] * recipe.count - TYPES["supply"][recipe.via]
        order["loops"], order["phase"] = recipe.loops, state.STARTED
        _morph(match, unit, recipe.via)
        return False
    if recipe.how is How.RESEARCH:
        match.players["upgrades"][unit["owner"], recipe.product] = True
        match.settle()
    elif recipe.how is How.MORPH:
        _morph(match, unit, recipe.product)
    elif recipe.how is not How.ADDON:
        for _ in range(recipe.count):
            _deliver(match, unit, recipe.product)
        if recipe.how is How.HATCH:
            unit["state"] = state.DEAD
    return True


def _morph(match: Match, unit: Record, kind: int) -> None:
    unit["type"], unit["energy"] = kind, TYPES["energy_start"][kind]
    match.settle(slice(unit["slot"], unit["slot"] + 1))


def _break_ground(match: Match, maker: Record, order: Record, recipe: Recipe) -> bool:
    owner, kind, x, y = maker["owner"], recipe.product, order["x"], order["y"]
    race = int(TYPES["race"][kind])
    result = match.sites.check(owner, kind, x, y)
    if max(abs(maker["x"] - x), abs(maker["y"] - y)) > TYPES["width"][kind] / 2 + 2:
        result = error.CouldntReachTarget
    if result != error.Success:
        match.pay(owner, -recipe.minerals, -recipe.gas)
        match.news[owner].errors.append((int(maker["tag"]), recipe.ability, result))
        return True
    if TYPES["traits"][kind] & traits.REFINERY and match.units["traits"][match.sites.geyser_at(x, y)] & traits.RICH:
        kind = KITS[race].rich_refinery
    site = match.spawn(kind, owner, x, y)
    site["built"], site["timer"] = 0, 1 / recipe.loops
    site["life"] *= FIRST_LIFE
    site["shield"] *= FIRST_LIFE
    if recipe.how is How.ADDON:
        maker["partner"], order["loops"], order["phase"] = site["tag"], recipe.loops, state.STARTED
        return False
    if race == RACES["Terran"]:
        order["does"], order["target"], order["phase"] = state.CONSTRUCT, site["tag"], state.STARTED
        return False
    if race == RACES["Zerg"]:
        maker["state"], maker["orders"] = state.FREE, 1  # the drone is used up, not killed
    return True


def resume_building(match: Match, worker: Record, site: Record, queued: bool) -> bool:
    """Puts an SCV to work on an unfinished building, if that is what a right click on it means."""
    recipe = next((one for one in BY_ABILITY.values() if one.how is How.BUILD and one.product == site["type"]), None)
    if site["traits"] & traits.REFINERY:
        recipe = BY_ABILITY[AbilityId.TERRANBUILD_REFINERY.value]
    ours = site["owner"] == worker["owner"] and site["built"] < 1 and TYPES["race"][site["type"]] == RACES["Terran"]
    if not (recipe and ours and recipe.maker == worker["type"]):
        return False
    if match.tell([worker["slot"]], AbilityId.MOVE.value, int(site["tag"]), queued=queued)[0] != error.Success:
        return False
    order = match.worlds.letters[0, match.clock["letters"] - 1]["order"]
    order["does"], order["ability"], order["row"] = state.CONSTRUCT, recipe.ability, recipe.product
    return True


def _open_building(match: Match, building: Record) -> None:
    match.sites.update_power()
    if building["traits"] & traits.HALL:
        rally_to_minerals(match, building)
    if building["traits"] & traits.REFINERY:
        slots, orders = match.pending(building["owner"])
        builders = slots[(orders["does"] == state.CONSTRUCT) & (orders["target"] == building["tag"])]
        match.tell(builders[match.units["orders"][builders] == 1], GATHER, int(building["tag"]))


def patches_near(match: Match, hall: Record) -> np.ndarray:
    """The slots of a town hall's mineral fields, nearest first."""
    units = match.units
    far = np.hypot(units["x"] - hall["x"], units["y"] - hall["y"])
    slots = np.flatnonzero(
        (units["traits"] & traits.MINERALS != 0) & (units["state"] == state.ALIVE) & (far < MINING_RADIUS)
    )
    return slots[far[slots].argsort(kind="stable")]


def rally_to_minerals(match: Match, hall: Record) -> None:
    for slot in patches_near(match, hall)[: int(hall["rally_x"] == 0)]:
        hall["rally"], hall["rally_x"], hall["rally_y"] = match.units[["tag", "x", "y"]][slot].tolist()


def _deliver(match: Match, maker: Record, kind: int) -> None:
    """A new unit comes out on the side of the rally point, and otherwise to the south-west."""
    hatchery = match.find(int(maker["partner"])) if maker["traits"] & traits.DECOY else None
    home = maker if hatchery is None else hatchery
    rallied = home["rally_x"] > 0 and bool(TYPES["traits"][kind] & traits.WORKER or not home["traits"] & traits.HALL)
    way = np.array([home["rally_x"] - maker["x"], home["rally_y"] - maker["y"]] if rallied else [-0.5, -1.0])
    way *= (TYPES["width"][maker["type"]] / 2 + TYPES["radius"][kind]) / max(abs(way).max(), 1e-3)
    x, y = way + match.rng.uniform(-0.1, 0.1, 2) + (maker["x"], maker["y"])
    unit = match.spawn(kind, maker["owner"], x, y)
    if rallied and match.find(int(home["rally"])) is not None:
        match.tell([unit["slot"]], SMART, int(home["rally"]))
    elif rallied:
        match.tell([unit["slot"]], SMART, 0, home["rally_x"], home["rally_y"])


def breed(match: Match, loops: int) -> None:
    """Hatcheries spawn larvae, on a timer and when an injection ends. Larvae die with their hatchery."""
    units = match.units
    alive = units["state"] == state.ALIVE
    zerg = TYPES["race"][units["type"]] == RACES["Zerg"]
    larvae = np.flatnonzero(alive & (units["type"] == LARVA))
    hatcheries = np.flatnonzero(alive & zerg & (units["traits"] & traits.HALL != 0) & (units["built"] >= 1))
    parents = units["partner"][larvae]
    orphans = (parents != 0) & (parents[:, None] != units["tag"][hatcheries]).all(axis=1)
    units["state"][larvae[orphans]] = state.DEAD
    for slot in hatcheries:
        hatchery = match.units[slot]
        count, injected, new = int((parents == hatchery["tag"]).sum()), bool(hatchery["buffs"] & INJECTED.bit), 0
        if count >= NATURAL_LARVAE:
            hatchery["ready_at"] = max(hatchery["ready_at"], match.loop) + loops
        elif match.loop >= hatchery["ready_at"]:
            hatchery["ready_at"], new = match.loop + LARVA_LOOPS, 1
        new += INJECTED_LARVAE * (hatchery["brood"] and not injected)
        hatchery["brood"] = injected
        spawn_larvae(match, hatchery, min(new, MOST_LARVAE - count))


def spawn_larvae(match: Match, hatchery: Record, count: int) -> None:
    for _ in range(count):
        if not match.is_full:
            larva = match.spawn(LARVA, hatchery["owner"], hatchery["x"] + match.rng.uniform(-2, 2), hatchery["y"] - 2.8)
            larva["partner"] = hatchery["tag"]
