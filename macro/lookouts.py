"""Flying supply keeps watch on the strategic points nearest to us, until the enemy can shoot it down."""

from gamedata.tables import select
from gamedata.units import AIR
from maps.atlas import State
from world.knowledge import Knowledge
from world.orders import MOVE
from world.outbox import Outbox
from world.units import distance_to, is_within

MOST = 3
WARY = 12  # cells


def keep_watch(knowledge: Knowledge, outbox: Outbox) -> None:
    own, atlas, foes = knowledge.frame.own, knowledge.atlas, knowledge.foes
    fliers = select(own, (own["type"] == knowledge.kit.supply) & own["flying"])
    if not len(fliers):
        return
    fliers = select(fliers, fliers["tag"].argsort())
    points = atlas.ranked(knowledge.home, (State.EMPTY, State.UNEXPLORED))[: MOST * (not knowledge.memory.expects_air)]
    posts = [atlas.points[index].position for index in points]
    hunted = is_within(fliers, select(foes, knowledge.catalog.weapons["damage"][foes["type"], AIR] > 0), WARY)
    for index, (flier, is_hunted) in enumerate(zip(fliers, hunted.tolist(), strict=True)):
        on_duty = index < len(posts) and not is_hunted and flier["life"] > 0.9 * flier["life_max"]
        goal, leeway = (posts[index], 3) if on_duty else (knowledge.home, 10 if is_hunted else 30)
        on_the_way = flier["order"] == MOVE and abs(flier["target_x"] - goal[0]) + abs(flier["target_y"] - goal[1]) < 1
        if distance_to(flier, goal) > leeway and not on_the_way and flier["order"] in (0, MOVE):
            outbox.give(flier["tag"], MOVE, place=goal)
