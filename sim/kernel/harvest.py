"""Mining minerals and gas, one worker to a patch at a time."""

from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.movement import walk
from sim.kernel.space import gap, length, slot_of, strip
from sim.state import Record, World

MULE = UnitTypeId.MULE.value
MINING_LOOPS, GAS_LOOPS, MULE_LOOPS = 45, 32, 91
PAUSE_LOOPS = 15  # after mining, before it turns for home: 8 in the data, the rest fitted to replays
HANDOVER_LOOPS = 3  # before the next worker starts on the patch, fitted to replays
REACH = 0.05
MINING_RADIUS = 10  # the patches this near a town hall or one another are one base
ANY_CREW = 1000


@inlined
def _reach(w: World, u: Record, target: Record) -> bool:
    """One loop towards a patch or a town hall. Returns whether it is there."""
    between = gap(w, u, target)
    if between <= REACH:
        return True
    walk(w, u, target.x, target.y, length(target.x - u.x, target.y - u.y) - between - 0.1, between)
    return False


@kernel
def _crew(w: World, patch: Record) -> int:
    """How many workers nearby are assigned to a patch."""
    count = 0
    for index in range(*strip(w, patch.x, MINING_RADIUS)):
        slot = w.sweep[index].slot
        count += (
            w.units[slot].traits & traits.WORKER != 0
            and w.orders[slot, 0].target == patch.tag
            and w.units[slot].orders > 0
        )
    return count


@kernel
def _nearest_patch(w: World, x: float, y: float, reach: float, largest_crew: int) -> int:
    best = -1
    for index in range(*strip(w, x, reach)):
        patch = w.units[w.sweep[index].slot]
        far = length(patch.x - x, patch.y - y)
        if (
            patch.state == state.ALIVE
            and patch.traits & traits.MINERALS
            and far < reach
            and _crew(w, patch) <= largest_crew
        ):
            best, reach = patch.slot, far
    return best


@inlined
def _deliver(w: World, u: Record) -> bool:
    """One loop of carrying cargo home. Returns False if there is no town hall."""
    hall = slot_of(w.units, u.partner)
    if hall < 0:
        nearest = 1e9
        for slot in range(w.clock.slots):
            other = w.units[slot]
            if other.traits & traits.HALL and other.state == state.ALIVE and other.owner == u.owner:
                far = length(other.x - u.x, other.y - u.y)
                if other.built >= 1 and far < nearest:
                    hall, nearest, u.partner = slot, far, other.tag
    if hall >= 0 and _reach(w, u, w.units[hall]):
        player = w.players[u.owner]
        gas, minerals = u.cargo * player.income * u.carries_gas, u.cargo * player.income * (not u.carries_gas)
        player.gas += gas
        player.collected_gas += gas
        player.minerals += minerals
        player.collected_minerals += minerals
        u.cargo = u.partner = 0
    return hall >= 0


@inlined
def _take(w: World, u: Record, source: Record, amount: int) -> None:
    u.cargo, u.carries_gas, u.partner = min(amount, source.contents), source.traits & traits.GEYSER != 0, 0
    source.contents -= u.cargo
    if source.contents == 0 and not u.carries_gas:
        source.state = state.DEAD
        w.clock.calling = True


@inlined
def _mine(w: World, u: Record, order: Record, patch: Record) -> None:
    loop, mule = w.clock.loop, u.type == MULE
    if u.timer == 0 and (patch.mule_until if mule else patch.busy_until) >= loop:
        # A worker that has just arrived to a wait looks round once for a patch that is less crowded.
        if not mule and u.speed > 0:
            free = _nearest_patch(w, patch.x, patch.y, MINING_RADIUS, _crew(w, patch) - 2)
            if free >= 0:
                order.target = w.units[free].tag
        return
    u.timer += 1
    done = u.timer >= (MULE_LOOPS if mule else MINING_LOOPS)
    if mule:
        patch.mule_until = 0 if done else loop + 1
    else:
        patch.busy_until = loop + (HANDOVER_LOOPS if done else 1)
    if done:
        _take(w, u, patch, 25 if mule else 7 if patch.traits & traits.RICH else 5)
        order.phase, u.timer = state.STARTED, PAUSE_LOOPS


@inlined
def _pump(w: World, u: Record, order: Record, refinery: Record) -> None:
    if u.state == state.ALIVE and (refinery.built < 1 or refinery.busy_until >= w.clock.loop):
        return
    u.state, refinery.busy_until = state.INSIDE, w.clock.loop + 1
    u.timer += 1
    if u.timer >= GAS_LOOPS:
        _take(w, u, w.units[slot_of(w.units, refinery.partner)], 8 if refinery.traits & traits.RICH else 4)
        u.state, order.phase, u.timer = state.ALIVE, state.STARTED, 0


@kernel
def harvest(w: World, u: Record, order: Record) -> bool:
    """One loop of a gather order, which is STARTED while cargo is on its way home. Returns whether it is over."""
    u.ghost = True
    if order.phase == state.STARTED:
        if u.timer > 0:
            u.timer -= 1
        elif u.cargo == 0:
            order.phase = state.WAITING
            return u.orders > 1 or order.target == 0
        elif not _deliver(w, u):
            return True
        return False
    slot = slot_of(w.units, order.target)
    if slot < 0:
        u.state, u.timer = state.ALIVE, 0
        slot = _nearest_patch(w, order.x, order.y, MINING_RADIUS, ANY_CREW)
        if slot < 0:
            return True
        order.target = w.units[slot].tag
    source = w.units[slot]
    if not _reach(w, u, source):
        u.timer = 0
    elif u.cargo > 0 and u.carries_gas == (source.traits & traits.REFINERY != 0):
        order.phase = state.STARTED
    elif source.traits & traits.MINERALS:
        _mine(w, u, order, source)
    elif w.units[slot_of(w.units, source.partner)].contents == 0:
        return True
    else:
        _pump(w, u, order, source)
    return False
