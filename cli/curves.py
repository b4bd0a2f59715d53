"""Graphs of learning: a training run's curve, and the thesis's tests."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter
from scipy.ndimage import uniform_filter1d

from cli.plots import save_figure
from combat.actions import ACTION_NAMES
from training.runs import PROBE_BATTLES, Story
from training.thesis.experiments import Game


def plot_learning(story: Story, path: Path) -> None:
    figure, (states, ratios) = Figure(figsize=(7, 4), layout="constrained"), np.array(story.curve).T
    axes = figure.add_subplot()
    axes.plot(states, ratios, ".", color="C0", alpha=0.4, label="each round")
    axes.plot(
        states, uniform_filter1d(ratios, 1 + len(ratios) // 20 * 2, mode="nearest"), color="C0", label=story.learner
    )
    axes.axhline(story.scripted or 0, color="C1", linestyle="--", label="scripted")
    axes.set(xlabel="states tried", ylabel="value killed / lost")
    battles = "logged fights that were kept aside" if story.logged_fights else f"the same {PROBE_BATTLES} small battles"
    axes.set_title(f"{', '.join(story.races)}: {battles}, on the practice engine", size=11)
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    save_figure(figure, path)


def plot_experiment(number: int, games: list[Game], path: Path) -> None:
    """The thesis's graphs, each game with its average over a tenth of the test, and which actions were taken."""
    figure, window = Figure(figsize=(12, 6.5), layout="constrained"), max(len(games) // 10, 1)
    killed, lost, results = np.array([(game.killed, game.lost, game.result) for game in games], float).T
    series = {"Kills": killed, "Loss": lost, "Difference": killed - lost, "Result (1 won, -1 lost)": results}
    *panels, mix = figure.subplot_mosaic("aabbcc;dddeee").values()
    numbers = np.arange(1, len(games) + 1)
    for axes, (title, values) in zip(panels, series.items(), strict=True):
        axes.plot(numbers, values, ".", alpha=0.3, markersize=3 if len(games) > 200 else 7, label="each game")
        axes.plot(numbers, uniform_filter1d(values, window), color="C0", label=f"average of {window}")
        axes.set(title=title, xlabel="game")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    panels[0].legend(loc="lower right")
    counts = uniform_filter1d(np.array([game.actions for game in games], float), max(window // 5, 1), axis=0)
    mix.stackplot(numbers, counts.T / np.maximum(counts.sum(axis=1), 1e-9), labels=ACTION_NAMES)
    mix.set(title="Actions taken", xlabel="game", ylim=(0, 1), xmargin=0)
    mix.yaxis.set_major_formatter(PercentFormatter(1))
    mix.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, reverse=True)
    figure.suptitle(f"The thesis's Test {number}, on the practice engine")
    save_figure(figure, path)
