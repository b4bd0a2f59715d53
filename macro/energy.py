"""Spends the energy of town halls: scans, MULEs and chrono boosts."""

from gamedata import traits
from gamedata.abilities.buffs import CHRONO
from gamedata.abilities.protoss import CHRONO_BOOST
from gamedata.abilities.spell import Spell
from gamedata.abilities.terran import MULE, SCAN, SCAN_LOOPS, SCAN_RADIUS
from gamedata.recipes import BY_ABILITY, How
from gamedata.tables import Array, select
from macro.ledger import LATEST_ECHO
from maps.terrain import Point
from world.frame import Job
from world.knowledge import BASE_RADIUS, Knowledge
from world.outbox import Outbox
from world.units import centre, distance_to, distances, is_within

SHOOTERS = 3  # that must be near for a scan to be worth it


class Energy:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._next_cast = self._next_scan = 0

    def spend(self, outbox: Outbox, army_first: bool) -> None:
        loop = self.knowledge.frame.loop
        if loop >= self._next_cast and (self._orbitals(outbox) or self._chrono(outbox, army_first)):
            self._next_cast = loop + LATEST_ECHO

    def _casters(self, spell: Spell) -> Array:
        """The fullest first."""
        halls = self.knowledge.halls
        able = select(halls, (halls["type"] == spell.caster.value) & (halls["energy"] >= spell.energy))
        return select(able, (-able["energy"]).argsort())

    def _orbitals(self, outbox: Outbox) -> bool:
        """Scans for cloaked enemies that our army could shoot; otherwise MULEs, keeping a scan once cloak is known."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        if not len(orbitals := self._casters(MULE)):
            return False
        if frame.loop >= self._next_scan and (place := self._lurking()):
            outbox.give(orbitals["tag"][0], SCAN.id.value, place=place)
            self._next_scan = frame.loop + SCAN_LOOPS
            return True
        halls = select(knowledge.bases, ~is_within(knowledge.bases, knowledge.foes, 12))
        near = distances(halls, knowledge.minerals) < BASE_RADIUS
        if not near.any() or (orbitals["energy"] // MULE.energy).sum() <= knowledge.memory.expects_cloak:
            return False
        fields = knowledge.minerals["tag"][near[near.sum(axis=1).argmax()]]
        outbox.give(orbitals["tag"][0], MULE.id.value, fields[frame.loop // 8 % len(fields)])
        return True

    def _lurking(self) -> Point | None:
        knowledge, enemy = self.knowledge, self.knowledge.frame.enemy
        cloaked = select(enemy, enemy["cloaked"] & knowledge.is_armed(enemy))
        cloaked = select(cloaked, (distances(cloaked, knowledge.army) < SCAN_RADIUS / 2).sum(axis=1) >= SHOOTERS)
        if (ambush := knowledge.memory.ambush) and (
            distance_to(knowledge.army, ambush) < SCAN_RADIUS
        ).sum() >= SHOOTERS:
            return ambush
        return centre(cloaked[:1]) if len(cloaked) else None

    def _chrono(self, outbox: Outbox, army_first: bool) -> bool:
        """Workers early on, and later research and the costliest units."""
        knowledge, structures = self.knowledge, self.knowledge.structures
        if not len(casters := self._casters(CHRONO_BOOST)) or knowledge.frame.cap - knowledge.frame.supply < 2:
            return False
        free = set(structures["tag"][(structures["buffs"] & CHRONO.bit == 0) & (structures["built"] >= 1)].tolist())

        def worth(job: Job) -> float:
            recipe = BY_ABILITY[job.ability]
            if recipe.how is How.RESEARCH:
                return 260
            is_worker = knowledge.catalog.types["traits"][recipe.product] & traits.WORKER
            return 300 * (len(knowledge.workers) < 45 and not army_first) if is_worker else recipe.minerals + recipe.gas

        jobs = [job for job in knowledge.frame.jobs if job.maker in free and job.progress < 0.8 and worth(job)]
        if jobs:
            outbox.give(casters["tag"][0], CHRONO_BOOST.id.value, max(jobs, key=worth).maker)
        return bool(jobs)
