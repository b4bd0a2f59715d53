"""A unit's queue of orders."""

from sim import state
from sim.jit import inlined, kernel
from sim.state import Record, World


@inlined
def call_python(w: World, u: Record) -> None:
    """Ends the run after this loop, so that the economy can see to the unit."""
    u.called = w.clock.calling = True


@inlined
def doing(w: World, u: Record) -> int:
    return w.orders[u.slot, 0].does if u.orders else state.STOP


@inlined
def begin_order(w: World, u: Record) -> None:
    u.steer_at = u.scan_at = u.stuck = 0
    u.mark_x, u.mark_y, u.mark_at = u.x, u.y, w.clock.loop + 16
    if u.built >= 1:
        u.timer = 0


@kernel
def end_order(w: World, u: Record) -> None:
    for later in range(1, u.orders):
        w.orders[u.slot, later - 1] = w.orders[u.slot, later]
    u.orders -= 1
    begin_order(w, u)


@inlined
def pay(player: Record, minerals: float, gas: float) -> None:
    player.minerals -= minerals
    player.gas -= gas
    player.spent_minerals += minerals
    player.spent_gas += gas


@kernel
def drop_orders(w: World, u: Record, keep: int) -> None:
    """What was paid for and never started is refunded in full."""
    for place in range(keep, u.orders):
        order = w.orders[u.slot, place]
        if order.does == state.BUILD or order.phase == state.WAITING:
            pay(w.players[u.owner], -order.minerals, -order.gas)
    u.orders = keep


@kernel
def write_order(w: World, order: Record, row: int, target: int, x: float, y: float) -> None:
    ability, bounds = w.rules.abilities[row], w.ground.bounds
    order.ability, order.row, order.does, order.target, order.phase = ability.id, row, ability.does, target, 0
    order.x, order.y = min(max(x, bounds[0] + 0.5), bounds[2] - 0.5), min(max(y, bounds[1] + 0.5), bounds[3] - 0.5)
    order.progress = order.loops = order.supply = order.minerals = order.gas = 0


@kernel
def row_that(w: World, u: Record, does: int) -> int:
    """The unit's first ability that does this, or -1."""
    talents = w.rules.talents[u.type]
    for place in range(talents.known):
        if w.rules.abilities[talents.rows[place]].does == does:
            return talents.rows[place]
    return -1
