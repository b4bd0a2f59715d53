"""Who sees and detects whom. High ground is hidden from the ground below it."""

from math import sqrt

from gamedata import traits
from gamedata.tables import Array
from maps.terrain import EXPLORED, HEIGHT_PER_LEVEL, VISIBLE
from sim.jit import inlined, kernel
from sim.kernel.space import strip
from sim.state import ALIVE, NEUTRAL, Record, World

SITE_SIGHT = 4  # of a building under construction
GRID_SLACK = 0.5  # the game's sight is a grid, which reaches about this far past its radius
ABOVE_ALL = 1000


@inlined
def eye_level(w: World, u: Record) -> int:
    """The highest ground that a unit sees."""
    if u.traits & (traits.FLYING | traits.TALL):
        return ABOVE_ALL
    return w.ground.height[int(u.y), int(u.x)] + HEIGHT_PER_LEVEL // 2


@inlined
def _sight(w: World, u: Record) -> float:
    return w.rules.types[u.type].sight if u.built >= 1 else SITE_SIGHT


@inlined
def can_target(u: Record, owner: int) -> bool:
    return u.detected >> owner & 1 != 0


@inlined
def _spots(w: World, viewer: Record, x: float, y: float, radius: float, level: int) -> bool:
    reach, dx, dy = _sight(w, viewer) + max(radius, GRID_SLACK), viewer.x - x, viewer.y - y
    return dx * dx + dy * dy <= reach * reach and eye_level(w, viewer) >= level


@kernel
def _scanned(w: World, owner: int, x: float, y: float) -> int:
    """0 if no effect of the player's sees the place, 1 if one does, and 2 if it also detects."""
    best = 0
    for index in range(w.clock.zones):
        zone = w.zones[index]
        effect, dx, dy = w.rules.effects[zone.effect], zone.x - x, zone.y - y
        if zone.owner == owner and dx * dx + dy * dy < effect.sight * effect.sight:
            best = max(best, 1 + effect.detects)
    return best


@kernel
def in_view(w: World, owner: int, x: float, y: float) -> bool:
    height = w.ground.height
    if not (0 <= x < height.shape[1] and 0 <= y < height.shape[0]):
        return False
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.state == ALIVE and u.owner == owner and _spots(w, u, x, y, 0.0, height[int(y), int(x)]):
            return True
    return w.players[owner].sees_all or _scanned(w, owner, x, y) > 0


@inlined
def _look(w: World, u: Record, owner: int, longest: float) -> tuple[bool, bool]:
    """Whether a player sees the ground under an enemy, and whether they can also target it."""
    level = 0 if u.traits & traits.FLYING else w.ground.height[int(u.y), int(u.x)]
    scanned = _scanned(w, owner, u.x, u.y) if w.clock.zones else 0
    plain = not u.traits & (traits.CLOAKED | traits.BURROWED) or u.traits & traits.EXPOSED or scanned > 1 or u.built < 1
    seen = scanned > 0 or w.players[owner].sees_all or u.revealed_until > w.clock.loop or u.traits & traits.WATCHED != 0
    last = w.units[u.spotter]
    if plain and (seen or (last.state == ALIVE and last.owner == owner and _spots(w, last, u.x, u.y, u.radius, level))):
        return True, True
    reach = longest + max(u.radius, GRID_SLACK)
    for index in range(*strip(w, u.x, reach)):
        near = w.sweep[index]
        dx, dy = near.x - u.x, near.y - u.y
        if (near.kind >> owner & 1 != 0) & (dx * dx + dy * dy <= reach * reach):
            viewer = w.units[near.slot]
            if _spots(w, viewer, u.x, u.y, u.radius, level):
                seen, u.spotter = True, near.slot
                if plain or (viewer.traits & traits.DETECTOR and viewer.built >= 1 and not viewer.unpowered):
                    return True, True
    return seen and not u.traits & traits.BURROWED, False


@kernel
def update_vision(w: World) -> None:
    longest = 0.0
    for slot in range(w.clock.slots):
        longest = max(longest, w.rules.types[w.units[slot].type].sight)
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.state == ALIVE and u.owner != NEUTRAL:
            seen, detected = _look(w, u, 3 - u.owner, longest)
            u.seen = 1 << u.owner | seen << (3 - u.owner)
            u.detected = 1 << u.owner | detected << (3 - u.owner)


@kernel
def _light(w: World, grid: Array, x: float, y: float, reach: float, level: int) -> None:
    """As in the game, from the middle of the cell."""
    reach += GRID_SLACK
    for row in range(max(int(y) - int(reach), 0), min(int(y) + int(reach) + 1, grid.shape[0])):
        half = int(sqrt(reach * reach - (row - int(y)) * (row - int(y))))
        first, last = max(int(x) - half, 0), min(int(x) + half + 1, grid.shape[1])
        cells, heights = grid[row, first:last], w.ground.height[row, first:last]
        for column in range(len(cells)):
            cells[column] = VISIBLE if heights[column] <= level else cells[column]


@inlined
def _is_lit(grid: Array, x: float, y: float, reach: float) -> bool:
    for row in range(max(int(y - reach), 0), min(int(y + reach) + 1, grid.shape[0])):
        for column in range(max(int(x - reach), 0), min(int(x + reach) + 1, grid.shape[1])):
            dx, dy = column + 0.5 - x, row + 0.5 - y
            if grid[row, column] == VISIBLE and dx * dx + dy * dy <= reach * reach:
                return True
    return False


@kernel
def paint(w: World, grid: Array, owner: int) -> None:
    least = VISIBLE * w.players[owner].sees_all
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            grid[row, column] = max(min(grid[row, column], EXPLORED), least)
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.state == ALIVE and u.owner == owner:
            _light(w, grid, u.x, u.y, _sight(w, u), eye_level(w, u))
    for index in range(w.clock.zones):
        zone = w.zones[index]
        if zone.owner == owner and w.rules.effects[zone.effect].sight:
            _light(w, grid, zone.x, zone.y, w.rules.effects[zone.effect].sight, ABOVE_ALL)
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.state == ALIVE and u.owner == NEUTRAL:
            u.seen = u.detected = u.seen & ~(1 << owner) | _is_lit(grid, u.x, u.y, max(u.radius - 1, 0.75)) << owner
