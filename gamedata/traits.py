"""Bits of a unit type's `traits`. Plain integers, so that NumPy and Numba can both use them."""

# The game's attributes, each at the bit of its number in the protocol.
LIGHT = 1 << 1
ARMORED = 1 << 2
BIOLOGICAL = 1 << 3
MECHANICAL = 1 << 4
ROBOTIC = 1 << 5
PSIONIC = 1 << 6
MASSIVE = 1 << 7
STRUCTURE = 1 << 8
HOVER = 1 << 9
HEROIC = 1 << 10
ATTRIBUTES = (1 << 11) - 2

SUMMONED = 1 << 11  # lives for a while and costs its owner nothing
FLYING = 1 << 12
TALL = 1 << 13  # walks, yet anti-air weapons hit it and it sees up cliffs
WIDE = 1 << 14  # does not fit through a gap of one cell
TURRET = 1 << 15  # fires without turning its body
DETECTOR = 1 << 16
CLOAKED = 1 << 17
WORKER = 1 << 18
HALL = 1 << 19
REFINERY = 1 << 20
ADDON = 1 << 21
NEEDS_POWER = 1 << 22
NEEDS_CREEP = 1 << 23
DECOY = 1 << 24  # larvae, eggs, changelings, shades: never worth a shot
MINERALS = 1 << 25
GEYSER = 1 << 26
RICH = 1 << 27
WALKABLE = 1 << 28  # a footprint that stops building only

RESOURCE = MINERALS | GEYSER
NOT_ARMY = WORKER | STRUCTURE | DECOY | SUMMONED

BY_NAME = {name.lower(): bit for name, bit in list(globals().items()) if name.isupper()}
