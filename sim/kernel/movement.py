"""Turning, accelerating, walking and bumping into one another."""

from math import cos, sin, sqrt

from gamedata import traits
from sim.ground import CLIFF, NARROW, OPEN
from sim.jit import inlined, kernel
from sim.kernel.paths import clear_line, fits, waypoint
from sim.kernel.space import BUMPS_AIR, BUMPS_GROUND, length
from sim.state import Ground, Record, World

STEER_EVERY = 16  # loops
CHECK_EVERY = 16
WAYPOINT = 0.25  # cells from one, at which a unit goes on to its next order
AIR_SEPARATION = 0.04  # cells a loop


@inlined
def room_needed(u: Record) -> int:
    return OPEN if u.traits & traits.WIDE else CLIFF if u.traits & traits.CLIMBS else NARROW


@inlined
def face(u: Record, turn: float, x: float, y: float) -> bool:
    """Turns one loop's worth towards the unit vector (x, y), and says whether it got there."""
    along = u.facing_x * x + u.facing_y * y
    if along > 0.95 or turn == 0 or along >= cos(turn):
        u.facing_x, u.facing_y = x, y
        return True
    across = sin(turn) if u.facing_x * y >= u.facing_y * x else -sin(turn)
    u.facing_x, u.facing_y = u.facing_x * cos(turn) - u.facing_y * across, u.facing_x * across + u.facing_y * cos(turn)
    return False


@kernel
def shift(w: World, u: Record, dx: float, dy: float) -> None:
    """Moves a unit by less than a cell, sliding along whatever is in the way."""
    room, bounds, old_x, old_y = w.ground.room, w.ground.bounds, u.x, u.y
    u.x = min(max(u.x + dx, bounds[0] + 0.01), bounds[2] - 0.01)
    u.y = min(max(u.y + dy, bounds[1] + 0.01), bounds[3] - 0.01)
    if u.traits & traits.FLYING:
        return
    if int(u.x) == int(old_x) and int(u.y) == int(old_y):
        return
    need = room_needed(u)
    across, along = fits(room, u.x, old_y, need), fits(room, old_x, u.y, need)
    if (across or along) and fits(room, u.x, u.y, need):
        return
    if not across:
        u.x = old_x
    if across or not along:
        u.y = old_y


@kernel
def _steer(ground: Ground, u: Record, x: float, y: float, short: float, loop: int) -> None:
    u.goal_x, u.goal_y, u.steer_at = x, y, loop + STEER_EVERY
    far = length(x - u.x, y - u.y)
    share = max(far - short, 0.0) / max(far, 1e-6)
    u.straight = clear_line(ground.room, u.x, u.y, u.x + (x - u.x) * share, u.y + (y - u.y) * share, room_needed(u))
    if not u.straight:
        u.way_x, u.way_y = waypoint(ground, u.x, u.y, x, y, room_needed(u))


@kernel
def walk(w: World, u: Record, x: float, y: float, short: float, brake: float) -> bool:
    """One loop towards (x, y), of which the last `short` cells need not be clear.

    It slows down so as to stop within `brake` cells. Returns False if it can get no nearer.
    """
    ground, kind, loop = w.ground, w.rules.types[u.type], w.clock.loop
    if u.top_speed == 0:
        return False
    top, onward = u.top_speed, True
    if not u.traits & traits.FLYING:
        at_waypoint = not u.straight and abs(u.way_x - u.x) + abs(u.way_y - u.y) < 0.3
        if loop >= u.steer_at or at_waypoint or abs(x - u.goal_x) + abs(y - u.goal_y) > 1.5:
            _steer(ground, u, x, y, short, loop)
        if not u.straight:
            onward = u.way_x >= 0
            if onward:
                x, y = u.way_x, u.way_y
        if ground.creep[int(u.y), int(u.x)]:
            top *= u.creep_speed
    far = length(x - u.x, y - u.y)
    if far < 1e-4:
        return onward
    dx, dy = (x - u.x) / far, (y - u.y) / far
    u.moving = True
    if face(u, kind.turn, dx, dy) or u.facing_x * dx + u.facing_y * dy > 0.7:
        u.speed = min(u.speed + kind.acceleration, top, sqrt(2 * kind.acceleration * brake))
        step = min(u.speed, far)
        shift(w, u, dx * step, dy * step)
    else:
        u.speed = 0
    return onward


@inlined
def approach(w: World, u: Record, target: Record) -> bool:
    """One loop towards a unit. Returns False if it can get no nearer."""
    return walk(w, u, target.x, target.y, target.radius + 0.8 * target.stamped, 1e9)


@inlined
def travel(w: World, u: Record, x: float, y: float) -> bool:
    """One loop of a move order. Returns whether it is over: arrived, or held up by a crowd or a wall."""
    far = length(x - u.x, y - u.y)
    # It brakes and takes care only for its last order, which is what speed mining lives on.
    if far < (0.05 if u.orders < 2 else WAYPOINT):
        return True
    onward = walk(w, u, x, y, 0.0, far if u.orders < 2 else 1e9)
    if w.clock.loop >= u.mark_at:
        held_up = length(u.x - u.mark_x, u.y - u.mark_y) < 0.25 * CHECK_EVERY * u.top_speed
        u.stuck = u.stuck + 1 if held_up else 0
        u.mark_x, u.mark_y, u.mark_at = u.x, u.y, w.clock.loop + CHECK_EVERY
    return u.stuck > (12 if onward and far > 4 else 0)


@inlined
def _yields(u: Record, other: Record) -> float:
    """How readily `u` gives way. Only friends are pushed, and none that is fighting or holding."""
    if u.top_speed == 0 or u.built < 1:
        return 0.0
    if u.moving:
        return 1.0
    if u.planted or u.owner != other.owner:
        return 0.0 if other.moving else 0.01
    return 3.0


@kernel
def _give_way(w: World, u: Record, x: float, y: float, push: float, round_: bool) -> None:
    """Pushes `u` along the unit vector (x, y) and, if it has run into something that stays put, round it."""
    side, loop = 0.0, w.clock.loop
    if round_ and u.moving and u.facing_x * x + u.facing_y * y < 0:
        # It keeps to one side for a while, or it would dither in the dent between two units.
        if loop >= u.swerve_until:
            u.swerve = 1 if x * u.facing_y - y * u.facing_x >= 0 else -1
        u.swerve_until = loop + 6
        side = u.swerve * min(push, u.speed) * 0.8
    shift(w, u, x * push - y * side, y * push + x * side)


@inlined
def _separate(w: World, u: Record, other: Record, in_air: bool) -> None:
    dx, dy = u.x - other.x, u.y - other.y
    touch = u.radius + other.radius
    if dx * dx + dy * dy >= touch * touch:
        return
    if dx == 0 and dy == 0:
        dx, dy = 0.01 * cos(u.slot), 0.01 * sin(u.slot)
    far = length(dx, dy)
    overlap, mine, theirs = min(touch - far, 0.4), _yields(u, other), _yields(other, u)
    if in_air:
        overlap, mine, theirs = min(overlap, AIR_SEPARATION), mine * (not u.moving), theirs * (not other.moving)
    head_on = u.facing_x * other.facing_x + u.facing_y * other.facing_y < -0.5 and u.moving and other.moving
    if mine > 0:
        _give_way(w, u, dx / far, dy / far, overlap * mine / (mine + theirs), theirs == 0 or head_on)
    if theirs > 0:
        push = overlap * theirs / (mine + theirs)
        _give_way(w, other, -dx / far, -dy / far, push, mine == 0 or head_on)


@kernel
def collide(w: World) -> None:
    largest = 0.0
    for index in range(w.clock.slots):
        largest = max(largest, w.sweep[index].radius * (w.sweep[index].kind & (BUMPS_GROUND | BUMPS_AIR) != 0))
    for index in range(w.clock.slots):
        entry = w.sweep[index]
        layer = entry.kind & (BUMPS_GROUND | BUMPS_AIR)
        if not layer:
            continue
        reach = entry.radius + largest
        for later in range(index + 1, w.clock.slots):
            near = w.sweep[later]
            dx, dy, touch = near.x - entry.x, near.y - entry.y, near.radius + entry.radius
            if dx > reach:
                break
            if (dx * dx + dy * dy < touch * touch) & (near.kind & layer != 0):
                _separate(w, w.units[entry.slot], w.units[near.slot], layer == BUMPS_AIR)


@kernel
def find_footing(w: World, u: Record, off_cliffs: bool) -> None:
    """Puts a ground unit that stands where it cannot on the nearest cell where it can."""
    room, need = w.ground.room, max(room_needed(u), NARROW * off_cliffs)
    if u.traits & traits.FLYING or fits(room, u.x, u.y, need):
        return
    best, best_x, best_y = 1e9, u.x, u.y
    for reach in range(1, max(room.shape)):
        for row in range(int(u.y) - reach, int(u.y) + reach + 1):
            for column in range(int(u.x) - reach, int(u.x) + reach + 1):
                far = length(column + 0.5 - u.x, row + 0.5 - u.y)
                if far < best and fits(room, column + 0.5, row + 0.5, need):
                    best, best_x, best_y = far, column + 0.5, row + 0.5
        if best <= reach:
            break
    u.x, u.y, u.steer_at = best_x, best_y, 0
