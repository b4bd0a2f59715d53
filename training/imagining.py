"""The forward model of tactical search: the practice engine, set up from nothing but what a fight shows."""

import numpy as np

from combat.fight import Fight
from combat.policies import attack_move
from combat.side import Side
from combat.spellbook import HIDDEN
from gamedata import traits
from gamedata.abilities import SPELLS
from gamedata.abilities.buffs import BUFFS
from gamedata.recipes import BOOSTS, RESEARCHES, UPGRADE_COUNT
from gamedata.tables import NOWHERE, Array, select
from gamedata.units import ROWS, TYPE_COUNT, TYPES
from maps.terrain import HEIGHT_PER_LEVEL
from sim.battles import Battles
from sim.rules import RULES
from training.arena import ENEMY, OWN, Arena, restore
from training.sites import Place, Site
from world.frame import at
from world.units import as_batch

FRINGE = 7  # cells from our nearest unit, beyond which an enemy may have more behind it
HIDDEN_ODDS = (0.7, 1.3)  # what such an army is taken to be worth in all, against ours
MOST_GUESSED = 60
WAITING = (0.2, 0.8)  # how likely the enemy is to stand its ground; and if it has a tower, or the high ground
# A Carrier brings its own interceptors, and the engine cannot play a type that it has no row for.
_PLAYABLE = np.isin(np.arange(TYPE_COUNT), list(ROWS)) & (TYPES["traits"] & (traits.ESCORT | traits.DECOY) == 0)
_LEVELS = [
    (boost.upgrade, boost.stat, int(level), np.isin(np.arange(TYPE_COUNT), list(boost.types)))
    for boost in BOOSTS
    if boost.stat in ("attack_level", "armor_level") and (level := RESEARCHES[boost.upgrade].name[-1]).isdigit()
]
_RESEARCHED = np.isin(np.arange(UPGRADE_COUNT), list(RESEARCHES))
_HALF_TIME = np.array([max(buff.loops // 2, 1) for buff in BUFFS])
_NOT_READY = 1 << 20  # a loop that no rollout reaches


def _their_upgrades(enemy: Array, rng: np.random.Generator) -> Array:
    """Levels show. Any other is the likelier, the higher those are."""
    levels = (enemy["attack_level"] + enemy["armor_level"]).max()
    upgrades = _RESEARCHED & (rng.random(UPGRADE_COUNT) < min(0.45 + 0.1 * levels, 0.85))
    for upgrade, stat, level, applies in _LEVELS:
        upgrades[upgrade] = (applies[enemy["type"]] & (enemy[stat] >= level)).any()
    return upgrades


def _guess_enemy(fight: Fight, battle: int, rng: np.random.Generator) -> Array:
    """Those in sight, reloading if they have a target; and if they reach into the fog, more like them behind."""
    present, them = fight.them.present[battle], fight.them
    enemy, values = select(fight.enemy[battle], present), them.value[battle, present]
    gaps = fight.gap[battle].min(axis=0)[present]
    firing = fight.enemy_shortfall[battle, present] <= 0
    enemy["cooldown"] = firing * fight.matchups.period[enemy["type"]] * rng.uniform(-0.2, 0.9, len(enemy))
    fringe = np.flatnonzero((gaps > FRINGE) & _PLAYABLE[enemy["type"]] & (them.speed[battle, present] > 0))
    missing = fight.us.value[battle].sum() * rng.uniform(*HIDDEN_ODDS) - values.sum()
    if missing <= 0 or not len(fringe):
        return enemy
    more = select(enemy, rng.choice(fringe, min(round(missing / values[fringe].mean()), MOST_GUESSED)))
    places = more["x"] + 1j * more["y"]
    away = places - fight.heart[battle] + 1e-3
    depth = 2 + np.sqrt(len(more))
    behind, aside = rng.uniform(1.5, 1.5 + depth, len(more)), rng.uniform(-0.5, 0.5, len(more)) * depth
    places = places + away / abs(away) * (behind + 1j * aside)
    more["x"], more["y"], more["hidden"], more["tag"], more["cooldown"] = places.real, places.imag, True, 0, 0
    return np.concatenate([enemy, more])


def _is_dug_in(fight: Fight) -> Array:
    ours, theirs = (at(fight.height, side.centre.real, side.centre.imag)[:, 0] for side in (fight.us, fight.them))
    return (theirs > ours + HEIGHT_PER_LEVEL / 4) | (fight.them.traits & traits.STRUCTURE != 0).any(axis=1)


def imagine(fight: Fight, which: Array, seeds: Array) -> Arena:
    """What cannot be seen is drawn from each seed. The enemy attack-moves, or else stands its ground."""
    rngs = [np.random.default_rng(seed) for seed in seeds]
    enemies = [_guess_enemy(fight, battle, rng) for battle, rng in zip(which, rngs, strict=True)]
    own, enemy = select(fight.own, which), as_batch(enemies)
    shown = np.concatenate([own, enemy], axis=1)
    owners, present = np.repeat([OWN, ENEMY], [own.shape[1], enemy.shape[1]]), _PLAYABLE[shown["type"]]
    site = Site.at(Place.of(fight.walkable, fight.height, False))
    upgrades = np.stack([fight.upgrades[which], list(map(_their_upgrades, enemies, rngs))], axis=1)
    places, ground = np.stack([shown["x"], shown["y"]], axis=2), site.ground._replace(creep=fight.creep)
    battles = Battles.start(ground, shown["type"] * present, owners, places, upgrades, seeds)
    born = np.arange(battles.worlds.units.shape[1]) < present.sum(axis=1, keepdims=True)
    units = battles.worlds.units[born]
    _restore(units, shown[present])
    battles.worlds.units[born] = units
    battles.refresh()
    _resume_orders(battles, np.nonzero(born)[0], units, shown[present])
    waits = np.array([rng.random() for rng in rngs]) < np.take(WAITING, _is_dug_in(fight)[which])
    waits = waits[:, None] & ~fight.holding[which]
    posts = np.hstack([(fight.goal * fight.holding)[which], waits * Side(enemy, fight.matchups).centre])
    return Arena.of(battles, site, attack_move, posts)


def _restore(units: Array, shown: Array) -> None:
    """Buffs have half their time left."""
    restore(units, shown)
    units["energy"], units["buffs"] = shown["energy"], shown["buffs"]
    units["buff_left"] = (shown["buffs"][:, None] >> np.arange(len(BUFFS)) & 1) * _HALF_TIME
    for kind, spells in HIDDEN.items():
        for bit, spell in enumerate(spells):
            waiting = (shown["type"] == kind) & (shown["unready"] >> bit & 1 != 0)
            units["ready_at"][waiting, RULES.abilities["timer"][SPELLS.index(spell)]] = _NOT_READY


def _resume_orders(battles: Battles, battle: Array, units: Array, shown: Array) -> None:
    tags = dict(zip(zip(battle.tolist(), shown["tag"].tolist(), strict=True), units["tag"].tolist(), strict=True))
    busy = shown["order"] != 0
    battle, orders = battle[busy], select(shown, busy)
    aims = zip(battle.tolist(), orders["target"].tolist(), strict=True)
    targets = np.array([tags.get((one, tag), 0) if tag else 0 for one, tag in aims])
    has_place = (targets == 0) & (orders["target_x"] > 0)
    x, y = (np.where(has_place, orders[axis], NOWHERE) for axis in ("target_x", "target_y"))
    battles.give(battle, units["slot"][busy], orders["order"], targets, x, y)
    battles.advance(1)
