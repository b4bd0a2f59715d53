"""Tables of games won, lost and tied."""

from collections import Counter, defaultdict

from cli.console import print_table
from training.intervals import win_interval
from world.match import UNFINISHED


def print_record(title: str, groups: dict[str, list[tuple[str, str]]]) -> None:
    """For each way of grouping the games: each game's group, and its result."""
    cut_short = any(result == UNFINISHED for games in groups.values() for _, result in games)
    kinds = {"Victory": "won", "Defeat": "lost", "Tie": "tied"} | ({UNFINISHED: "unfinished"} if cut_short else {})
    rows = []
    for label, games in groups.items():
        tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for group, result in games:
            tallies[group or "unknown"][result] += 1
        for index, (group, tally) in enumerate(sorted(tallies.items())):
            low, high = win_interval(tally["Victory"], tally.total())
            rate = f"{tally['Victory'] / tally.total():.0%} ({low:.0%}-{high:.0%})"
            rows.append(("" if index else label, group, *(tally[kind] for kind in kinds), rate))
    if rows:
        print_table(title, ["by", "", *kinds.values(), "wins, with 95% interval"], rows, labels=2)
