"""Ways over the ground: straight where the line is clear, else down a field of distances to the goal."""

from gamedata.tables import Array
from sim.jit import inlined, kernel
from sim.state import Ground

STRAIGHT, DIAGONAL = 5, 7
# Blocked cells are dear rather than forbidden, so that a goal out of reach still draws a unit as near as it can get.
THROUGH_WALL = 20_000
GOAL_BLOCK = 4 * STRAIGHT  # the farthest that the inside of a building is from its edge
UNSETTLED = 1 << 30
LOOK_AHEAD = 14  # cells
MARGIN = 20 * STRAIGHT  # searched beyond the unit that asks, for those who come after it


@inlined
def fits(room: Array, x: float, y: float, need: int) -> bool:
    return 0 <= x < room.shape[1] and 0 <= y < room.shape[0] and room[int(y), int(x)] >= need


@kernel
def clear_line(room: Array, x: float, y: float, to_x: float, to_y: float, need: int) -> bool:
    """Whether every cell that the line touches has room. Both ends are on the map."""
    column, row, last_column, last_row = int(x), int(y), int(to_x), int(to_y)
    per_x, per_y = 1 / max(abs(to_x - x), 1e-9), 1 / max(abs(to_y - y), 1e-9)
    next_x = (column + 1 - x if to_x > x else x - column) * per_x
    next_y = (row + 1 - y if to_y > y else y - row) * per_y
    while column != last_column or row != last_row:
        if row == last_row or (column != last_column and next_x < next_y):
            column += 1 if to_x > x else -1
            next_x += per_x
        else:
            row += 1 if to_y > y else -1
            next_y += per_y
        if room[row, column] < need:
            return False
    return True


@inlined
def _step_cost(room: Array, column: int, row: int, dx: int, dy: int, need: int, within: bool) -> int:
    """Of walking between a cell and its neighbour, as seen from the goal's side."""
    if room[row + dy, column + dx] < need:
        # Getting out of the block that the goal is in costs nothing extra, so that its nearest side wins.
        return STRAIGHT * (abs(dx) + abs(dy)) + THROUGH_WALL * (not within)
    if dx == 0 or dy == 0:
        return STRAIGHT
    return DIAGONAL if min(room[row + dy, column], room[row, column + dx]) >= need else THROUGH_WALL + DIAGONAL


@inlined
def _push(heap: Array, size: int, item: int) -> None:
    while size > 0 and heap[(size - 1) >> 1] > item:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = item


@inlined
def _pop(heap: Array, size: int) -> int:
    """`size` is the size after the pop."""
    top, last, place = heap[0], heap[size], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= last:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = last
    return top


@kernel
def _flood(room: Array, heap: Array, field: Array, goal: int, start: int, need: int) -> None:
    """Dijkstra from the goal until a little past `start`. Settled cells are stored negated."""
    rows, columns = room.shape
    for cell in range(len(field)):
        field[cell] = UNSETTLED
    heap[0], field[goal], size, enough = (1 << 20) | goal, 1, 1, UNSETTLED
    while size > 0:
        size -= 1
        item = _pop(heap, size)
        far, cell = item >> 20, item & 0xFFFFF
        if far > enough:
            break
        if field[cell] != far:
            continue
        field[cell] = -far
        if cell == start:
            enough = far + min(MARGIN, far % THROUGH_WALL)
        row = cell // columns
        column = cell - row * columns
        within = far <= GOAL_BLOCK and room[row, column] < need
        for dy in range(-1 if row else 0, 2 if row < rows - 1 else 1):
            for dx in range(-1 if column else 0, 2 if column < columns - 1 else 1):
                there = cell + dy * columns + dx
                if field[there] > far:
                    further = far + _step_cost(room, column, row, dx, dy, need, within)
                    if further < field[there]:
                        field[there] = further
                        _push(heap, size, (further << 20) | there)
                        size += 1


@inlined
def _field_to(ground: Ground, goal: int, start: int, need: int) -> int:
    """The index of a field that reaches `start`. Distances are exact, so the cache never changes an outcome."""
    keys, key, version = ground.field_keys, goal * 4 + need, ground.bounds[4]
    chosen, newest, found = 0, 0, False
    for index in range(len(keys)):
        newest = max(newest, keys[index].used)
        if keys[index].key == key and keys[index].version == version:
            chosen, found = index, True
        elif not found and keys[index].used < keys[chosen].used:
            chosen = index
    field = ground.fields[chosen]
    if not found or field[start] > 0:
        _flood(ground.room, ground.heap, field, goal, start, need)
    keys[chosen].key, keys[chosen].version, keys[chosen].used = key, version, newest + 1
    return chosen


@kernel
def waypoint(ground: Ground, x: float, y: float, to_x: float, to_y: float, need: int) -> tuple[float, float]:
    """The farthest place on the way that is in plain view, or (-1, -1) if the unit is as near as it can get."""
    room = ground.room
    rows, columns = room.shape
    column, row = int(x), int(y)
    field = ground.fields[_field_to(ground, int(to_y) * columns + int(to_x), row * columns + column, need)]
    way_x, way_y = -1.0, -1.0
    for _ in range(LOOK_AHEAD):
        here, best_dx, best_dy, best = -field[row * columns + column], 0, 0, UNSETTLED
        for dy in range(-1 if row else 0, 2 if row < rows - 1 else 1):
            for dx in range(-1 if column else 0, 2 if column < columns - 1 else 1):
                there = -field[(row + dy) * columns + column + dx]
                cost = _step_cost(room, column, row, dx, dy, need, False)
                if 0 < there < here and cost < THROUGH_WALL and there + cost < best:
                    best_dx, best_dy, best = dx, dy, there + cost
        column, row = column + best_dx, row + best_dy
        if best == UNSETTLED or (way_x >= 0 and not clear_line(room, x, y, column + 0.5, row + 0.5, need)):
            break
        way_x, way_y = column + 0.5, row + 0.5
    return way_x, way_y
