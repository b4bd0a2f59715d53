"""The rare events of a whole game: buildings start, units appear, research ends."""

import numpy as np
from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.recipes import BY_ABILITY, How, Recipe, recipe_of
from gamedata.units import KITS, RACES, TYPES
from sim import purchases, state
from sim.cancelling import cancel
from sim.kernel.harvest import MINING_RADIUS
from sim.larvae import spawn_larvae
from sim.match import Match
from sim.reshaping import reshape
from sim.state import Record

SMART, GATHER = AbilityId.SMART.value, AbilityId.HARVEST_GATHER.value
UNITS, WORKERS = 0, 1  # the two rally points
FAST_WARP, SLOW_WARP = 80, 256  # loops
WORM_REST = 320  # after which a network can place the next
TUMOR_REST = 304  # before a new tumour can spread
BURIED_TUMOR = UnitTypeId.CREEPTUMORBURROWED.value


def attend(match: Match) -> None:
    """Sees to every unit for which the kernels have called."""
    for slot in np.flatnonzero(match.units["called"]):
        unit = match.units[slot]
        unit["called"] = False
        if unit["reshaped"] and unit["state"] == state.ALIVE:
            unit["reshaped"] = False
            reshape(match, unit)
        if unit["state"] != state.ALIVE:
            continue
        if unit["finished"]:
            unit["finished"] = False
            _open_building(match, unit)
        for place in reversed(range(unit["orders"])):
            order = match.orders[slot, place]
            if order["phase"] == state.DONE and not match.is_full and _complete(match, unit, order):
                match.drop_order(unit, place)
        for _ in range(unit["cancels"]):
            cancel(match, unit)
        unit["cancels"] = 0


def _complete(match: Match, unit: Record, order: Record) -> bool:
    """Returns whether the order is over, rather than going on to its next stage."""
    recipe = BY_ABILITY[order["ability"]]
    if recipe.how in purchases.SITED:
        return order["loops"] > 0 or _break_ground(match, unit, order, recipe)
    if recipe.via and unit["type"] != recipe.via:
        # Supply passes from the larva or unit to its order, since eggs and cocoons differ in what they count for.
        order["supply"] = TYPES["supply"][recipe.product] * recipe.count - TYPES["supply"][recipe.via]
        order["loops"], order["phase"] = recipe.loops, state.STARTED
        _morph(match, unit, recipe.via)
        return False
    if recipe.how is How.RESEARCH:
        match.players["upgrades"][unit["owner"], recipe.product] = True
        match.settle()
    elif recipe.how is How.STOCK:
        unit["stock"] += 1
    elif recipe.how is How.MORPH:
        _morph(match, unit, recipe.product)
        if recipe.via:
            _send_to_rally(match, unit, unit, UNITS)
    else:
        for _ in range(recipe.count):
            _deliver(match, unit, recipe.product)
        if recipe.how is How.HATCH:
            unit["state"] = state.DEAD
    return True


def _morph(match: Match, unit: Record, kind: int) -> None:
    """A unit comes out of its cocoon whole, and a building keeps its wounds."""
    unit["type"], unit["energy"] = kind, TYPES["energy_start"][kind]
    if not unit["stamped"]:
        unit["life"], unit["buffs"] = unit["life_max"], 0
    match.settle()


def _break_ground(match: Match, maker: Record, order: Record, recipe: Recipe) -> bool:
    owner, kind, x, y = maker["owner"], recipe.product, order["x"], order["y"]
    race, result = int(TYPES["race"][kind]), purchases.check_site(match, owner, recipe, x, y, known_only=False)
    far = max(abs(maker["x"] - x), abs(maker["y"] - y)) > TYPES["width"][kind] / 2 + 2
    if (far and recipe.how is How.BUILD) or (recipe.how is How.ADDON and not maker["stamped"]):
        result = error.CouldntReachTarget
    if result != error.Success:
        match.pay(owner, -recipe.minerals, -recipe.gas)
        match.news[owner].errors.append((int(maker["tag"]), recipe.ability, result))
        return True
    if recipe.how is How.WARP:
        match.spawn(kind, owner, x, y, FAST_WARP if match.sites.warps_fast(owner, x, y) else SLOW_WARP)
        maker["ready_at"][0] = match.loop + recipe.loops
        return True
    if TYPES["traits"][kind] & traits.REFINERY and match.units["traits"][match.sites.geyser_at(x, y)] & traits.RICH:
        kind = KITS[race].rich_refinery
    site = match.spawn(kind, owner, x, y, recipe.loops)
    if recipe.how is How.PLACE:
        maker["ready_at"][0] = match.loop + WORM_REST
    elif recipe.how is How.ADDON:
        maker["partner"], order["loops"], order["phase"] = site["tag"], recipe.loops, state.STARTED
        return False
    elif race == RACES["Terran"]:
        order["does"], order["target"], order["phase"] = state.CONSTRUCT, site["tag"], state.STARTED
        return False
    elif race == RACES["Zerg"]:  # the drone is used up, not killed
        later = match.orders[maker["slot"], 1 : maker["orders"]]
        match.pay(owner, -later["minerals"].sum(), -later["gas"].sum())
        maker["state"], maker["orders"] = state.FREE, 1
    return True


def resume_building(match: Match, worker: Record, site: Record, queued: bool) -> bool:
    """Puts an SCV to work on an unfinished building, if that is what a right click on it means."""
    recipe = recipe_of(int(site["type"]))
    ours = site["owner"] == worker["owner"] and site["built"] < 1 and TYPES["race"][site["type"]] == RACES["Terran"]
    if not (recipe and ours and recipe.maker == worker["type"] and match.can_post):
        return False
    where = {"target": site["tag"], "x": site["x"], "y": site["y"]}
    match.post(worker, queued, does=state.CONSTRUCT, ability=recipe.ability, product=recipe.product, **where)
    return True


def _open_building(match: Match, building: Record) -> None:
    if TYPES["power"][building["type"]]:
        match.sites.update_power()
    if building["traits"] & traits.HALL:
        rally_to_minerals(match, building)
        spawn_larvae(match, building, int(TYPES["creep"][building["type"]] > 0))
    if TYPES["creep"][building["type"]] and building["traits"] & traits.WALKABLE:
        building["type"], building["ready_at"][0] = BURIED_TUMOR, match.loop + TUMOR_REST
        match.settle()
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
    """To the field in the middle of the line."""
    patches = match.units[patches_near(match, hall)]
    if len(patches) and not hall["rally_x"][WORKERS]:
        ways = patches["x"] - hall["x"] + 1j * (patches["y"] - hall["y"])
        middle = patches[abs(np.angle(ways / ways.mean())).argmin()]
        for own, theirs in (("rally", "tag"), ("rally_x", "x"), ("rally_y", "y")):
            hall[own][WORKERS] = middle[theirs]


def _deliver(match: Match, maker: Record, kind: int) -> None:
    """A new unit comes out on the side of the rally point, and otherwise to the south-west."""
    home, which = maker, WORKERS if TYPES["traits"][kind] & traits.WORKER else UNITS
    if maker["traits"] & traits.DECOY and maker["rally_x"][UNITS]:
        which = UNITS
    elif maker["traits"] & traits.DECOY and (hatchery := match.find(int(maker["partner"]))) is not None:
        home = hatchery
    rally = home["rally_x"][which], home["rally_y"][which]
    way = np.array([rally[0] - maker["x"], rally[1] - maker["y"]] if rally[0] else [-0.5, -1.0])
    way *= (TYPES["width"][maker["type"]] / 2 + TYPES["radius"][kind]) / max(abs(way).max(), 1e-3)
    x, y = way + match.rng.uniform(-0.1, 0.1, 2) + (maker["x"], maker["y"])
    if not match.is_full:
        _send_to_rally(match, match.spawn(kind, maker["owner"], x, y), home, which)


def _send_to_rally(match: Match, unit: Record, home: Record, which: int) -> None:
    if match.find(int(home["rally"][which])) is not None:
        match.tell([unit["slot"]], SMART, int(home["rally"][which]))
    elif home["rally_x"][which]:
        match.tell([unit["slot"]], SMART, 0, home["rally_x"][which], home["rally_y"][which])
