"""One line of the comparison."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    ours: float
    real: float
    least: float = -float("inf")  # the bounds that ours should keep
    most: float = float("inf")

    @classmethod
    def near(cls, name: str, ours: float, real: float, share: float = 0, margin: float = 0) -> "Figure":
        return cls(name, ours, real, real * (1 - share) - margin, real * (1 + share) + margin)

    @property
    def holds(self) -> bool:
        return self.least <= self.ours <= self.most


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
