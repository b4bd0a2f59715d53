"""A unit as an observation shows it. Play and training both describe fights in these records."""

import numpy as np

from gamedata.tables import Array

UNIT = np.dtype(
    [("tag", "u8"), ("target", "u8"), ("addon", "u8"), ("buffs", "i8")]
    + [(name, "f4") for name in ("x", "y", "facing", "radius", "life", "life_max", "shield", "energy", "built")]
    # Only our own units show these. `unready` has a bit for each spell that the game, when asked, does not offer.
    + [("unready", "i4"), *((name, "f4") for name in ("cooldown", "target_x", "target_y"))]
    + [(name, "i4") for name in ("type", "contents", "order", "orders", "cargo", "attack_level", "armor_level")]
    # `order` is the generic id of the first of its `orders`. `hidden` is in the fog, or cloaked and undetected.
    + [(name, "?") for name in ("flying", "hidden", "cloaked")],
    align=True,
)


def as_batch(parts: list[Array]) -> Array:
    """(part, unit), padded with empty slots."""
    batch = np.zeros((len(parts), max(1, *map(len, parts))), UNIT)
    for row, part in zip(batch, parts, strict=True):
        row[: len(part)] = part
    return batch


def places(units: Array) -> Array:
    return np.stack([units["x"], units["y"]], axis=-1)


def distance_to(units: Array, place: tuple[float, float] | Array) -> Array:
    return np.hypot(units["x"] - place[0], units["y"] - place[1])


def distances(units: Array, others: Array) -> Array:
    """From centre to centre, between each of `units` and each of `others`, along any leading axes."""
    dx = units["x"][..., :, None] - np.ascontiguousarray(others["x"])[..., None, :]
    dy = units["y"][..., :, None] - np.ascontiguousarray(others["y"])[..., None, :]
    return np.sqrt(dx * dx + dy * dy)


def is_within(units: Array, others: Array, reach: float) -> Array:
    """For each of `units`: whether any of `others` is nearer than `reach`, from centre to centre."""
    return distances(units, others).min(axis=1, initial=np.inf) < reach


def centre(units: Array) -> tuple[float, float]:
    return float(units["x"].mean()), float(units["y"].mean())
