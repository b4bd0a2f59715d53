"""Casting, changing mode and healing."""

from gamedata import traits
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.lives import add_buff, call_python, take_stats
from sim.kernel.movement import find_footing, walk
from sim.kernel.space import gap, slot_of, strip
from sim.state import Record, World

HEAL_PER_LOOP = 9 / 16
ENERGY_PER_LIFE = 1 / 3
HEAL_SCAN_RANGE = 7.0


@inlined
def pay_for(u: Record, ability: Record, loop: int) -> bool:
    if u.energy < ability.energy or u.life <= ability.life or (ability.cooldown > 0 and loop < u.ready_at):
        return False
    u.energy -= ability.energy
    u.life -= ability.life
    if ability.cooldown:
        u.ready_at = loop + ability.cooldown
    return True


@inlined
def _change_mode(w: World, u: Record, order: Record, ability: Record) -> bool:
    order.phase, u.planted, u.victim, u.windup = state.STARTED, True, 0, 0
    order.progress += 1
    if order.progress < ability.loops:
        return False
    u.type = ability.product
    take_stats(w.rules.types, w.rules.weapons, w.rules.boosts, w.players[u.owner], u)
    find_footing(w.ground.room, u)
    return True


@kernel
def cast(w: World, u: Record, order: Record) -> bool:
    """One loop of a spell. Returns whether it is over."""
    ability = w.rules.abilities[order.row]
    if order.does == state.MODE:
        return _change_mode(w, u, order, ability)
    target = u
    if order.does == state.BUFF_TARGET:
        slot = slot_of(w.units, order.target)
        if slot < 0:
            return True
        target = w.units[slot]
        if gap(w.rules.types, u, target) > ability.range:
            walk(w, u, target.x, target.y, target.radius + 0.8, 1e9)
            return False
    if pay_for(u, ability, w.clock.loop):
        if order.does in (state.SUMMON, state.SCAN):
            order.phase = state.DONE
            call_python(w.clock, u)
            return False
        add_buff(w.rules.buffs, target, ability.buff, w.clock.loop)
    return True


@inlined
def can_heal(u: Record, patient: Record) -> bool:
    flesh = patient.traits & (traits.BIOLOGICAL | traits.STRUCTURE | traits.FLYING) == traits.BIOLOGICAL
    return flesh and patient.owner == u.owner and patient.state == state.ALIVE and patient.life < patient.life_max


@inlined
def _free_for(u: Record, patient: Record, loop: int) -> bool:
    """No two medics work on one patient."""
    return can_heal(u, patient) and (patient.medic == u.tag or patient.busy_until < loop)


@kernel
def find_patient(w: World, u: Record) -> int:
    best = slot_of(w.units, u.victim)
    if best >= 0 and _free_for(u, w.units[best], w.clock.loop):
        return best
    best, nearest = -1, HEAL_SCAN_RANGE
    if w.clock.loop >= u.scan_at:
        u.scan_at = w.clock.loop + 4
        for index in range(*strip(w, u.x, HEAL_SCAN_RANGE)):
            patient = w.units[w.sweep[index].slot]
            if _free_for(u, patient, w.clock.loop) and gap(w.rules.types, u, patient) < nearest:
                best, nearest = patient.slot, gap(w.rules.types, u, patient)
    return best


@kernel
def heal(w: World, u: Record, patient: Record, reach: float, may_move: bool) -> bool:
    """One loop of healing. Returns False if there is nothing to do."""
    u.victim = 0
    if not _free_for(u, patient, w.clock.loop):
        return False
    u.victim = patient.tag
    if gap(w.rules.types, u, patient) > reach:
        return may_move and walk(w, u, patient.x, patient.y, 0.0, 1e9)
    amount = min(HEAL_PER_LOOP, patient.life_max - patient.life, u.energy / ENERGY_PER_LIFE)
    patient.life += amount
    u.energy = max(u.energy - amount * ENERGY_PER_LIFE, 0)
    patient.medic, patient.busy_until = u.tag, w.clock.loop + 1
    return True
