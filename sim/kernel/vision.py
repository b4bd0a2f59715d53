"""Who sees and detects whom. High ground is hidden from the ground below it."""

from gamedata import traits
from gamedata.abilities import SCAN_RADIUS
from gamedata.tables import Array
from maps.terrain import HEIGHT_PER_LEVEL
from sim.jit import entry, inlined, kernel
from sim.kernel.space import strip
from sim.state import ALIVE, NEUTRAL, Record, World

LONGEST_SIGHT = 14
SITE_SIGHT = 4  # of a building under construction
ABOVE_ALL = 1000


@inlined
def eye_level(height: Array, u: Record) -> int:
    """The highest ground that a unit sees."""
    return ABOVE_ALL if u.traits & (traits.FLYING | traits.TALL) else height[int(u.y), int(u.x)] + HEIGHT_PER_LEVEL // 2


@inlined
def sight(types: Array, u: Record) -> float:
    return types[u.type].sight if u.built >= 1 else SITE_SIGHT


@inlined
def can_target(u: Record, owner: int) -> bool:
    return u.detected >> owner & 1 != 0


@inlined
def _spots(w: World, viewer: Record, u: Record, level: int) -> bool:
    reach = sight(w.rules.types, viewer) + u.radius
    near = (viewer.x - u.x) ** 2 + (viewer.y - u.y) ** 2 <= reach * reach
    return near and eye_level(w.ground.height, viewer) >= level


@inlined
def _look(w: World, u: Record, owner: int) -> tuple[bool, bool]:
    """Whether a player sees a unit that is not theirs, and whether they can also target it."""
    level = 0 if u.traits & traits.FLYING else w.ground.height[int(u.y), int(u.x)]
    plain = u.traits & traits.CLOAKED == 0
    for index in range(len(w.scans)):
        scan = w.scans[index]
        inside = (scan.x - u.x) ** 2 + (scan.y - u.y) ** 2 <= SCAN_RADIUS**2
        if scan.owner == owner and scan.until > w.clock.loop and inside:
            return True, True
    seen = w.players[owner].sees_all or u.revealed_until > w.clock.loop
    last = w.units[u.spotter]
    if plain and (seen or (last.state == ALIVE and last.owner == owner and _spots(w, last, u, level))):
        return True, True
    reach = LONGEST_SIGHT + u.radius
    for index in range(*strip(w, u.x, reach)):
        near = w.sweep[index]
        if near.kind >> owner & 1 and abs(near.y - u.y) <= reach and _spots(w, w.units[near.slot], u, level):
            viewer = w.units[near.slot]
            seen, u.spotter = True, near.slot
            if plain or (viewer.traits & traits.DETECTOR and viewer.built >= 1 and not viewer.unpowered):
                return True, True
    return seen, False


@kernel
def update_vision(w: World) -> None:
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.state != ALIVE:
            continue
        u.seen = u.detected = 0 if u.owner == NEUTRAL else 1 << u.owner
        for owner in range(1, 3):
            if owner != u.owner:
                seen, detected = _look(w, u, owner)
                u.seen |= seen << owner
                u.detected |= detected << owner


@inlined
def _light(grid: Array, height: Array, x: float, y: float, reach: float, level: int) -> None:
    for row in range(max(int(y - reach), 0), min(int(y + reach) + 1, grid.shape[0])):
        half = max(reach * reach - (row + 0.5 - y) ** 2, 0.0) ** 0.5
        for column in range(max(int(x - half + 0.5), 0), min(int(x + half + 0.5), grid.shape[1])):
            grid[row, column] = 2 if height[row, column] <= level else grid[row, column]


@entry
def paint_visibility(
    grid: Array, height: Array, types: Array, units: Array, scans: Array, owner: int, loop: int
) -> None:
    """Updates a player's grid: 0 never seen, 1 seen before, 2 in view."""
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            grid[row, column] = min(grid[row, column], 1)
    for slot in range(len(units)):
        u = units[slot]
        if u.state == ALIVE and u.owner == owner:
            _light(grid, height, u.x, u.y, sight(types, u), eye_level(height, u))
    for index in range(len(scans)):
        if scans[index].owner == owner and scans[index].until > loop:
            _light(grid, height, scans[index].x, scans[index].y, SCAN_RADIUS, ABOVE_ALL)
