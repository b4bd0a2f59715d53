"""Keeps the computer's workers busy, and spends its buildings' and queens' energy."""

import numpy as np

from gamedata import traits
from gamedata.abilities.buffs import CHRONO, INJECTED
from gamedata.abilities.protoss import CHRONO_BOOST
from gamedata.abilities.terran import MULE, SCAN
from gamedata.abilities.zerg import INJECT
from gamedata.tables import Array
from sim import economy, state
from sim.computer.survey import Survey, having, spots
from sim.game import Game

GAS_WORKERS = 3
CLOAK_SECONDS = 300
ENOUGH_GAS = 300  # in the bank, beyond the minerals there; above it, workers leave the gas


def keep_mining(game: Game, survey: Survey, owner: int, spared: Array) -> None:
    """`spared` are the slots of workers that are fighting."""
    workers = survey.workers[~np.isin(survey.workers["slot"], spared)]
    orders = game.orders[workers["slot"], 0]
    targets = np.where((workers["orders"] > 0) & (orders["does"] == state.GATHER), orders["target"], 0)
    idle = (workers["orders"] == 0) | (orders["does"] == state.ATTACK)
    patches = [economy.patches_near(game, hall) for hall in survey.halls[survey.halls["built"] >= 1]]
    fields = game.units[["tag", "x", "y"]][np.concatenate([np.zeros(0, int), *patches])]
    on_minerals = np.isin(targets, fields["tag"])

    def send(worker: int, tag: int) -> None:
        game.tell([workers["slot"][worker]], economy.GATHER, tag)
        targets[worker], idle[worker], on_minerals[worker] = tag, False, False

    for site in survey.structures[
        (survey.structures["built"] < 1) & (survey.structures["busy_until"] < game.loop - 200)
    ]:
        if on_minerals.any() and not ((orders["target"] == site["tag"]) & (workers["orders"] > 0)).any():
            nearest = _nearest(workers, on_minerals, site)
            on_minerals[nearest] = not economy.resume_building(game, workers[nearest], site, False)
    spare_gas = game.players["gas"][owner] - game.players["minerals"][owner]
    if spare_gas > ENOUGH_GAS:
        idle[np.flatnonzero((targets != 0) & ~on_minerals & (workers["cargo"] == 0))[:1]] = True
    for refinery in having(survey.structures, traits.REFINERY):
        has_gas = (
            refinery["built"] >= 1
            and (geyser := game.find(int(refinery["partner"]))) is not None
            and geyser["contents"]
        )
        short = (targets == refinery["tag"]).sum() < GAS_WORKERS and spare_gas < ENOUGH_GAS / 2
        if has_gas and short and on_minerals.sum() > 10:
            send(_nearest(workers, on_minerals, refinery), refinery["tag"])
    if not len(fields):
        return
    load = (targets[:, None] == fields["tag"]).sum(axis=0)
    if load.min() == 0 and load.max() > 2:
        idle[np.flatnonzero(targets == fields["tag"][load.argmax()])[:1]] = True
    for worker in np.flatnonzero(idle).tolist():
        field = int((np.maximum(load, 1) * 100 + load * 5 + abs(spots(fields) - spots(workers[worker]))).argmin())
        send(worker, fields["tag"][field])
        load[field] += 1


def _nearest(units: Array, among: Array, to: Array) -> int:
    return int(np.where(among, abs(spots(units) - spots(to)), np.inf).argmin())


def use_energy(game: Game, survey: Survey) -> None:
    own = survey.own
    halls = survey.halls[survey.halls["built"] >= 1]
    orbitals = own[(own["energy"] >= MULE.energy) & (own["type"] == MULE.caster.value)]
    near = (abs(spots(survey.shimmers)[:, None] - spots(survey.army)) < 7).any(axis=1)
    for caster, spot in zip(orbitals, spots(survey.shimmers[near][:1]), strict=False):
        game.tell([caster["slot"]], SCAN.id.value, 0, spot.real, spot.imag)
    # It keeps a scan in hand once cloak could be about.
    for caster in orbitals[orbitals["energy"] >= MULE.energy + SCAN.energy * (survey.seconds > CLOAK_SECONDS)]:
        for patch in np.concatenate([economy.patches_near(game, hall) for hall in halls])[-1:]:
            game.tell([caster["slot"]], MULE.id.value, game.units["tag"][patch])
    working = survey.structures[(survey.structures["orders"] > 0) & (survey.structures["buffs"] & CHRONO.bit == 0)]
    nexuses = own[(own["energy"] >= CHRONO_BOOST.energy) & (own["type"] == CHRONO_BOOST.caster.value)]
    for caster, building in zip(nexuses, working[::-1], strict=False):
        game.tell([caster["slot"]], CHRONO_BOOST.id.value, building["tag"])
    ready = halls["buffs"] & INJECTED.bit == 0
    for queen in own[(own["energy"] >= INJECT.energy) & (own["type"] == INJECT.caster.value) & (own["orders"] == 0)]:
        if ready.any():
            hatchery = _nearest(halls, ready, queen)
            ready[hatchery] = False
            game.tell([queen["slot"]], INJECT.id.value, halls["tag"][hatchery])
