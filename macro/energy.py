"""Spends the energy of Orbital Commands."""

from gamedata.abilities.terran import MULE, SCAN, SCAN_LOOPS, SCAN_RADIUS
from gamedata.tables import select
from macro.ledger import LATEST_ECHO
from world.knowledge import BASE_RADIUS, Knowledge
from world.outbox import Outbox
from world.units import centre, distances


class Energy:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._next_cast = self._next_scan = 0

    def spend(self, outbox: Outbox) -> None:
        """Scans for cloaked enemies that our army could shoot; otherwise MULEs, keeping a scan once cloak is known."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        structures = knowledge.structures
        orbitals = select(structures, (structures["type"] == MULE.caster.value) & (structures["energy"] >= MULE.energy))
        if not len(orbitals) or frame.loop < self._next_cast:
            return
        fullest = orbitals["tag"][orbitals["energy"].argmax()]
        cloaked = select(frame.enemy, frame.enemy["cloaked"] & knowledge.is_armed(frame.enemy))
        cloaked = select(cloaked, (distances(cloaked, knowledge.army) < SCAN_RADIUS / 2).sum(axis=1) >= 3)
        halls = select(knowledge.halls, knowledge.halls["built"] >= 1)
        near = distances(halls, knowledge.minerals) < BASE_RADIUS
        if len(cloaked) and frame.loop >= self._next_scan:
            outbox.give(fullest, SCAN.id.value, place=centre(cloaked[:1]))
            self._next_scan = frame.loop + SCAN_LOOPS
        elif near.any() and (orbitals["energy"] // MULE.energy).sum() > knowledge.memory.saw_cloak:
            fields = knowledge.minerals["tag"][near[near.sum(axis=1).argmax()]]
            outbox.give(fullest, MULE.id.value, fields[frame.loop // 8 % len(fields)])
        else:
            return
        self._next_cast = frame.loop + LATEST_ECHO
