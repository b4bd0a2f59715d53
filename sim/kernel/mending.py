"""Healing, recharging shields and repairing."""

from gamedata import traits
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.casting import suits
from sim.kernel.movement import approach
from sim.kernel.queue import pay
from sim.kernel.space import gap, slot_of, strip
from sim.state import Record, World

SCAN_RANGE = 7.0
SCAN_EVERY = 4  # loops
REPAIR_PRICE = 0.25  # of a unit's price, for all of its life


@inlined
def is_mending(does: int) -> bool:
    return state.HEAL <= does <= state.REPAIR


@kernel
def need_of(w: World, u: Record, ability: Record, patient: Record) -> float:
    """How much of the patient this ability could mend."""
    if patient.state != state.ALIVE or patient.built < 1 or patient.slot == u.slot:
        return 0.0
    if not suits(ability, u.owner, patient):
        return 0.0
    if ability.does == state.RECHARGE:
        return w.rules.types[patient.type].shields - patient.shield
    return patient.life_max - patient.life


@inlined
def _is_free_for(w: World, u: Record, ability: Record, patient: Record) -> bool:
    """Only repairs add up."""
    taken = ability.does != state.REPAIR and patient.medic != u.tag and patient.busy_until >= w.clock.loop
    return not taken and need_of(w, u, ability, patient) > 0


@kernel
def find_patient(w: World, u: Record, ability: Record) -> int:
    best = slot_of(w.units, u.victim)
    if best >= 0 and _is_free_for(w, u, ability, w.units[best]):
        return best
    best, nearest = -1, SCAN_RANGE if u.top_speed else ability.range
    if w.clock.loop >= u.scan_at:
        u.scan_at = w.clock.loop + SCAN_EVERY
        for index in range(*strip(w, u.x, SCAN_RANGE + 2)):
            patient = w.units[w.sweep[index].slot]
            # A battery saves its energy for units and defences.
            wanted = ability.does != state.RECHARGE or patient.armed or not patient.traits & traits.STRUCTURE
            if wanted and gap(w, u, patient) < nearest and _is_free_for(w, u, ability, patient):
                best, nearest = patient.slot, gap(w, u, patient)
    return best


@inlined
def _repair(w: World, u: Record, patient: Record, need: float) -> bool:
    kind, player = w.rules.types[patient.type], w.players[u.owner]
    amount = min(patient.life_max / w.rules.talents[patient.type].repair_loops, need)
    share = REPAIR_PRICE * amount / patient.life_max
    if player.minerals < kind.minerals * share or player.gas < kind.gas * share:
        return False
    pay(player, kind.minerals * share, kind.gas * share)
    patient.life = min(patient.life + amount, patient.life_max)
    return True


@kernel
def mend(w: World, u: Record, ability: Record, patient: Record, may_move: bool) -> bool:
    """One loop of it. Returns False if there is nothing to do."""
    u.victim = 0
    if u.traits & traits.SILENCED or not _is_free_for(w, u, ability, patient):
        return False
    if gap(w, u, patient) > ability.range:
        u.victim = patient.tag * may_move
        return may_move and approach(w, u, patient)
    u.victim, u.planted, need = patient.tag, True, need_of(w, u, ability, patient)
    if ability.does == state.REPAIR:
        return _repair(w, u, patient, need)
    amount = min(ability.rate, need, u.energy / ability.energy)
    if ability.does == state.RECHARGE:
        patient.shield += amount
    else:
        patient.life += amount
    u.energy = max(u.energy - amount * ability.energy, 0)
    patient.medic, patient.busy_until = u.tag, w.clock.loop + 1
    return True
