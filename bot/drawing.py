"""What `--debug` draws in the game: squads, Q-values, the plan's next step and reserved sites."""

import numpy as np
from sc2.client import Client
from sc2.position import Point3

from bot.managers import Managers
from combat.actions import ACTION_NAMES
from gamedata.units import TYPES, name_of
from maps.terrain import LOWEST_Z, Z_PER_BYTE, Point
from world.frame import at

GREEN, YELLOW, BLUE, RED = (80, 255, 80), (255, 220, 60), (90, 160, 255), (255, 80, 80)


def draw(managers: Managers, client: Client) -> None:
    knowledge, shop, step = managers.knowledge, managers.shop, managers.order.next_step

    def lifted(place: Point, by: float = 0.1) -> Point3:
        return Point3((*place, LOWEST_Z + Z_PER_BYTE * float(at(knowledge.terrain.height, *np.array(place))) + by))

    def square(place: Point, size: float, colour: tuple[int, int, int]) -> None:
        x, y, z = lifted(place)
        client.debug_box_out(Point3((x - size / 2, y - size / 2, z)), Point3((x + size / 2, y + size / 2, z)), colour)

    coming = f"next: {step.name} at {step.supply}" if step else "the plan is done"
    client.debug_text_screen(
        f"{managers.order.plan.name}, {managers.strategy.stance.value}; {coming}", (0.01, 0.1), size=12
    )
    for place, goal in managers.deployment.goals:
        client.debug_sphere_out(lifted(place), 1.5, GREEN)
        client.debug_line_out(lifted(place), lifted(goal), GREEN)
    for clash in managers.commander.clashes:
        for index, (kind, x, y, action, scores) in enumerate(
            clash.choices[["type", "x", "y", "action", "scores"]].tolist()
        ):
            lines = [
                f"{'>' if one == action else ' '} {name} {score:.2f}"
                for one, (name, score) in enumerate(zip(ACTION_NAMES, scores, strict=True))
                if not np.isnan(score)
            ]
            client.debug_text_world("\n".join([name_of(kind), *lines]), lifted((x, y), 2 + index), size=10)
    for entry in shop.ledger.entries:
        if entry.place:
            square(entry.place, max(int(TYPES["width"][entry.recipe.product]), 1), YELLOW)
    for kind, place in (*managers.wall.sites, *((knowledge.kit.supply, one) for one in shop.placement.supply_sites)):
        square(place, int(TYPES["width"][kind]), BLUE)
    for place in shop.placement.banned:
        square(place, 1, RED)
