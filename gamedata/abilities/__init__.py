"""Spells, changes of mode and the buffs that they leave: rows of data over the mechanisms in `spell`."""

from gamedata.abilities import protoss, terran, zerg

SPELLS = (*terran.SPELLS, *protoss.SPELLS, *zerg.SPELLS)
