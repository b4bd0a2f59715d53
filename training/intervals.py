"""95% intervals."""

import numpy as np

from gamedata.tables import Array


def win_interval(won: int, games: int) -> tuple[float, float]:
    """Wilson's, which is not empty when every game is won."""
    rate, doubt = won / games, 1.96**2 / games
    reach = (doubt * rate * (1 - rate) + doubt**2 / 4) ** 0.5
    return max((rate + doubt / 2 - reach) / (1 + doubt), 0), min((rate + doubt / 2 + reach) / (1 + doubt), 1)


def interval(resampled: Array) -> tuple[float, float] | None:
    """The middle 95%; None where too many draws had nothing to divide by."""
    low, high = np.quantile(np.nan_to_num(resampled, nan=np.inf, posinf=np.inf), [0.025, 0.975], method="nearest")
    return (float(low), float(high)) if np.isfinite(high) else None
