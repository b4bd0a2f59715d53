"""The progress of construction and production. What they lead to is in `sim.economy`."""

from sc2.ids.unit_typeid import UnitTypeId

from sim import state
from sim.jit import kernel
from sim.kernel.movement import walk
from sim.kernel.queue import call_python
from sim.kernel.space import gap, gap_to_box, slot_of
from sim.state import Record, World

REACH = 0.3
REACTORS = (UnitTypeId.BARRACKSREACTOR.value, UnitTypeId.FACTORYREACTOR.value, UnitTypeId.STARPORTREACTOR.value)


@kernel
def build(w: World, u: Record, order: Record) -> bool:
    """One loop of walking to a site or working on it. Returns whether it is over."""
    size = w.rules.types[order.product].width
    if order.does == state.BUILD:
        if gap_to_box(u, order.x, order.y, size, size) <= REACH or not walk(w, u, order.x, order.y, size / 2, 1e9):
            order.phase = state.DONE
            call_python(w, u)
        return False
    slot = slot_of(w.units, order.target)
    if slot < 0 or w.units[slot].built >= 1:
        return True
    site = w.units[slot]
    if gap(w, u, site) > REACH:
        walk(w, u, site.x, site.y, size / 2, 1e9)
    else:
        site.busy_until = w.clock.loop + 1
    return False


@kernel
def produce(w: World, u: Record) -> None:
    """One loop of training, research or morphing. A job starts only when there is supply for it."""
    player, lanes, addon = w.players[u.owner], 1, slot_of(w.units, u.partner)
    if addon >= 0 and w.units[addon].type in REACTORS and w.units[addon].built >= 1:
        lanes = 2
    for place in range(min(lanes, u.orders)):
        order = w.orders[u.slot, place]
        if order.does != state.PRODUCE:
            return
        if order.phase == state.WAITING:
            if order.supply > 0 and player.supply + order.supply > player.cap:
                return
            order.phase = state.STARTED
            player.supply += order.supply
        order.progress += u.work_rate
        if order.progress >= order.loops:
            order.phase = state.DONE
            call_python(w, u)
