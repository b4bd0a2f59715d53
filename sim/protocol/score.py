"""The score in a player's observation."""

from collections import deque

import numpy as np
from s2clientprotocol import score_pb2

from gamedata import traits
from gamedata.recipes import RESEARCHES, UPGRADE_COUNT
from gamedata.tables import LOOPS_PER_SECOND, Array
from gamedata.units import TYPES
from sim.game import Game

RATE_LOOPS = 240  # over which income is averaged
_ECONOMY = (TYPES["traits"] & (traits.WORKER | traits.HALL | traits.REFINERY) != 0) | (TYPES["provides"] > 0)
_STRUCTURE = TYPES["traits"] & traits.STRUCTURE != 0
_KINDS = np.flatnonzero((TYPES["value"] > 0) | (TYPES["supply"] > 0))
_IN_CATEGORY = np.stack([~_ECONOMY & ~_STRUCTURE, _ECONOMY, ~_ECONOMY & _STRUCTURE])  # army, economy, technology
# (minerals, gas or supply; category; kind)
_PRICES = np.stack([_IN_CATEGORY * TYPES[name] for name in ("minerals", "gas", "supply")])[..., _KINDS]
_UPGRADE_PRICES = np.zeros((2, UPGRADE_COUNT))
_UPGRADE_PRICES[:, list(RESEARCHES)] = np.transpose([(one.minerals, one.gas) for one in RESEARCHES.values()])


def _fill(details: score_pb2.CategoryScoreDetails, amounts: list[float], upgrades: float = 0) -> None:
    details.army, details.economy, details.technology = amounts
    details.upgrade = upgrades


class Scorer:
    def __init__(self, game: Game, owner: int) -> None:
        self.game, self.owner = game, owner
        self._collected: deque[tuple[int, float, float]] = deque([(0, 0, 0)])

    def fill(self, score: score_pb2.Score, owned: Array) -> None:
        """`owned` counts the player's finished units by type."""
        game, details = self.game, score.score_details
        player = dict(zip(game.players.dtype.names or (), game.players[self.owner].item(), strict=True))
        counts = np.stack([owned, game.lost[self.owner], game.lost[3 - self.owner]], axis=1)[_KINDS]
        used, lost, killed = np.moveaxis(_PRICES @ counts, -1, 0)
        upgrades = (_UPGRADE_PRICES @ player["upgrades"]).tolist()
        for index, resource in enumerate(("minerals", "vespene")):
            _fill(getattr(details, f"used_{resource}"), used[index].tolist(), upgrades[index])
            _fill(getattr(details, f"total_used_{resource}"), (used + lost)[index].tolist(), upgrades[index])
            _fill(getattr(details, f"lost_{resource}"), lost[index].tolist())
            _fill(getattr(details, f"killed_{resource}"), killed[index].tolist())
        _fill(details.food_used, used[2].tolist())
        ever = (counts[:, 0] + counts[:, 1]) * TYPES["value"][_KINDS]
        details.total_value_structures = ever @ _STRUCTURE[_KINDS]
        details.total_value_units = ever.sum() - details.total_value_structures
        details.killed_value_units, details.killed_value_structures = (
            player["killed_units"],
            player["killed_structures"],
        )
        details.collected_minerals, details.collected_vespene = player["collected_minerals"], player["collected_gas"]
        details.spent_minerals, details.spent_vespene = player["spent_minerals"], player["spent_gas"]
        details.collection_rate_minerals, details.collection_rate_vespene = self._rates(player)
        for vitals, name in ((details.total_damage_dealt, "dealt"), (details.total_damage_taken, "taken")):
            vitals.life, vitals.shields = player[f"{name}_life"], player[f"{name}_shields"]
        score.score_type = score_pb2.Score.Melee
        score.score = int(used[:2].sum() + sum(upgrades) + player["minerals"] + player["gas"])

    def _rates(self, player: dict[str, float]) -> tuple[float, float]:
        """Per minute."""
        now = self.game.loop, player["collected_minerals"], player["collected_gas"]
        if now[0] > self._collected[-1][0]:
            self._collected.append(now)
        while len(self._collected) > 1 and self._collected[1][0] <= now[0] - RATE_LOOPS:
            self._collected.popleft()
        loop, minerals, gas = self._collected[0]
        minutes = max(now[0] - loop, RATE_LOOPS) / LOOPS_PER_SECOND / 60
        return (now[1] - minerals) / minutes, (now[2] - gas) / minutes
