"""Mans the bunkers while the army is at home."""

from sc2.ids.ability_id import AbilityId

from gamedata import traits
from gamedata.tables import select, type_id
from gamedata.units import TYPES
from world.knowledge import Knowledge
from world.orders import SMART
from world.outbox import Outbox
from world.units import distance_to

UNLOAD, GARRISON = AbilityId.UNLOADALL.value, type_id("Marine")
CALL = 14  # cells


def man_bunkers(knowledge: Knowledge, staying: bool, outbox: Outbox) -> None:
    bunkers, army = knowledge.having(knowledge.structures, traits.BUNKER), knowledge.army
    for tag, kind, built, cargo, x, y in bunkers[["tag", "type", "built", "cargo", "x", "y"]].tolist():
        # The fight may be elsewhere in the base.
        useful = staying and (len(knowledge.intruders) < 2 or distance_to(knowledge.intruders, (x, y)).min() < CALL)
        if cargo and not useful:
            outbox.give(tag, UNLOAD)
        elif useful and built >= 1:
            near = select(army, (army["type"] == GARRISON) & (distance_to(army, (x, y)) < CALL))
            room = max(int(TYPES["holds"][kind]) - cargo, 0)
            for unit, target in near[["tag", "target"]][distance_to(near, (x, y)).argsort()[:room]].tolist():
                if target != tag and unit not in outbox.taken:
                    outbox.give(unit, SMART, tag)
                outbox.taken.add(unit)
