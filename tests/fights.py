"""Fights that a test describes unit by unit."""

import numpy as np

from combat.actions import carry_out, options
from combat.fight import NOTE, Fight
from gamedata import traits
from gamedata.recipes import UPGRADE_COUNT
from gamedata.tables import type_id
from gamedata.units import TYPES
from training.arena import MATCHUPS
from world.units import UNIT

OPEN = np.ones((64, 64), bool)


def side(first_tag, units):
    """Each unit is a name, x, y, and perhaps a dict of fields to change."""
    rows = np.zeros((1, len(units)), UNIT)
    for tag, (row, (name, x, y, *changes)) in enumerate(zip(rows[0], units, strict=True), first_tag):
        facts = TYPES[type_id(name)]
        row["tag"], row["type"], row["x"], row["y"], row["radius"] = tag, type_id(name), x, y, facts["radius"]
        row["life"], row["life_max"], row["shield"] = facts["life"], facts["life"], facts["shields"]
        row["flying"], row["energy"] = facts["traits"] & traits.FLYING, facts["energy"]
        for field, value in (changes[0] if changes else {}).items():
            row[field] = value
    return rows


def fight(own, enemy, walkable=OPEN, hazards=(), researched=True, notes=None):
    """Our tags count from 1 and theirs from 101."""
    upgrades, hazards = np.full((1, UPGRADE_COUNT), researched), np.array(hazards, float).reshape(1, -1, 3)
    notes = np.zeros((1, len(own)), NOTE) if notes is None else notes
    goal, holding = np.array([[60 + 60j]]), np.array([[False]])
    return Fight(
        side(1, own),
        side(101, enemy),
        notes,
        goal,
        holding,
        upgrades,
        hazards,
        walkable,
        np.zeros(walkable.shape, np.uint8),
        ~walkable,
        MATCHUPS,
    )


def decide(situation, action):
    return carry_out(situation, options(situation), np.where(situation.in_contact, action, -1))


def orders(situation, action):
    return decide(situation, action).orders[0]
