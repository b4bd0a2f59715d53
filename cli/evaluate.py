"""sixfold eval"""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cli.console import compile_engine, print_json, print_table, progress, start_logging
from combat.actions import ACTION_NAMES, Action
from combat.policies import BASELINES, Policy
from gamedata.mistakes import Mistake, choose, plain, printable
from gamedata.tables import joined
from gamedata.units import RACES
from training.evaluation import Outcome, evaluate, fight_out
from training.intervals import interval
from training.logged import LoggedFight, holds_match_data, read_fights
from training.policies import load_policy
from training.replaying import Gap, replay
from training.scenarios import Scenario, load_suite

# Win rates on the real game, from the QMIX paper (Rashid and others, JMLR 2020), which trains on each scenario alone.
QMIX = {"5m_vs_6m": 70, "10m_vs_11m": 97, "27m_vs_30m": 49, "2s3z": 99, "3s5z": 97, "3s_vs_5z": 87}
STAGED_UNITS_AT_ONCE = 200


@dataclass(frozen=True)
class Contest:
    source: str
    race: str | None
    repeats: int
    seed: int
    noise: float
    protocol: bool
    fights: list[LoggedFight]  # if the source is match data

    @classmethod
    def of(
        cls, source: str, race: str | None, repeats: int | None, seed: int, noise: float, protocol: bool
    ) -> "Contest":
        start_logging()
        if protocol and noise != 0:
            raise Mistake("--noise and --protocol cannot be used together")
        if not noise >= 0:
            raise Mistake(f"--noise must be a share such as 0.1, not {noise}")
        race = race and choose("race", race, {name: name for name in RACES})
        fights = read_fights(Path(source).expanduser(), race) if holds_match_data(source) else []
        if fights and protocol:
            raise Mistake("--protocol cannot play logged fights")
        return cls(source, race, repeats or (3 if fights else 20), seed, noise, protocol, fights)

    def suite(self) -> list[list[Scenario]]:
        logged = [[fight.scenario()] * self.repeats for fight in self.fights]
        return logged or load_suite(self.source, self.repeats, self.seed, self.race, self.protocol)

    def run(
        self, policy: Policy, suite: list[list[Scenario]], jobs: int, report: Callable[[int], None]
    ) -> list[Outcome]:
        if self.protocol:
            return evaluate(policy, suite, self.seed, jobs, report, _staged, STAGED_UNITS_AT_ONCE)
        if self.noise:  # each batch gets an engine of its own, so there must be many
            return evaluate(policy, suite, self.seed, jobs, report, partial(fight_out, noise=self.noise), 2500)
        return evaluate(policy, suite, self.seed, jobs, report)


def _staged(policy: Policy, scenarios: list[Scenario], seeds: list[int]) -> Outcome:
    from training.staging import play_through_protocol

    start_logging("WARNING")
    return play_through_protocol(policy, scenarios, seeds)


def compare(names: list[str], contest: Contest, jobs: int, as_json: bool) -> None:
    policies = {name: load_policy(name) for name in names or ["learned", *([] if contest.fights else BASELINES)]}
    suite, outcomes = contest.suite(), {}
    engines = dict(Counter(fight.engine for fight in contest.fights))
    compile_engine()
    for name, policy in policies.items():
        with progress() as bar:
            task = bar.add_task(name, total=len(suite) * contest.repeats)
            outcomes[name] = contest.run(policy, suite, jobs, partial(bar.advance, task))
            gaps = replay(policy, contest.fights, contest.repeats, contest.seed, jobs) if contest.fights else []
        if as_json:
            replayed = {"recorded_on": engines, "unit_types": list(map(asdict, gaps))} if gaps else {}
            print_json(_record(name, suite, outcomes[name]) | replayed)
        elif gaps:
            _print_gaps(name, engines, gaps)
    if not (as_json or contest.fights):
        _print_scenarios(contest, suite, outcomes)
    if not as_json:
        _print_totals(suite, outcomes)


def _print_gaps(policy: str, engines: dict[str, int], gaps: list[Gap]) -> None:
    recorded = ", ".join(f"{count} recorded on {printable(engine)}" for engine, count in engines.items())
    rows = [
        (
            one.side * (one.unit == "all"),
            one.unit,
            one.fights,
            one.units,
            *(f"{share:.0%}" for share in astuple(one)[4:]),
        )
        for one in gaps
    ]
    title = f"Share lost in the logged fights ({recorded}), and when {policy} replays them on the practice engine"
    print_table(title, ["side", "unit", "fights", "units", "recorded", "replayed", "mean error"], rows, labels=2)


def _rates(outcome: Outcome) -> dict[str, Any]:
    intervals = {"win_rate_interval": outcome.win_interval, "trade_ratio_interval": interval(outcome.resampled)}
    return {"win_rate": outcome.win_rate, "trade_ratio": outcome.trade_ratio, **intervals}


def _record(name: str, suite: list[list[Scenario]], outcomes: list[Outcome]) -> dict[str, Any]:
    total = joined(outcomes)
    parts = [
        {"name": battles[0].name, **_rates(one), "killed_share": one.shares[1], "lost_share": one.shares[0]}
        for battles, one in zip(suite, outcomes, strict=True)
    ]
    actions = {
        action.name.lower(): count for action, count in zip(Action, total.actions.sum(axis=0).tolist(), strict=True)
    }
    about = {"policy": name, "engine": "sim", "battles": len(total.won)}
    return about | _rates(total) | {"actions": actions, "scenarios": parts}


def trade(outcome: Outcome) -> str:
    return "no loss" if outcome.trade_ratio is None else f"{outcome.trade_ratio:.2f}"


def span(bounds: tuple[float, float] | None, form: str = ".2f") -> str:
    return f" ({bounds[0]:{form}}-{bounds[1]:{form}})" if bounds else ""


def _print_scenarios(contest: Contest, suite: list[list[Scenario]], outcomes: dict[str, list[Outcome]]) -> None:
    columns = ["scenario", *outcomes]
    rows = [
        [battles[0].name, *(f"{one.win_rate:4.0%} {trade(one):>6}" for one in cells)]
        for battles, *cells in zip(suite, *outcomes.values(), strict=True)
    ]
    if plain(contest.source) == "smac":
        columns, rows = [*columns, "QMIX, real game"], [[*row, f"{QMIX[row[0]]}%"] for row in rows]
    print_table(
        f"Wins, and value killed / lost, on the practice engine (battles per scenario: {contest.repeats})",
        columns,
        rows,
    )


def _print_totals(suite: list[list[Scenario]], outcomes: dict[str, list[Outcome]]) -> None:
    parts = {race: [index for index, one in enumerate(suite) if one[0].is_of(0, race)] for race in RACES}
    parts = {race: indices for race, indices in parts.items() if 0 < len(indices) < len(suite)}
    rows, first_name = [], next(iter(outcomes))
    for label, indices in (parts | {"all": list(range(len(suite)))}).items():
        totals = {name: joined([one[index] for index in indices]) for name, one in outcomes.items()}
        first = totals[first_name]
        for name, total in totals.items():
            edge = ""
            if total is not first and first.trade_ratio and total.trade_ratio:
                edge = f"{first.trade_ratio / total.trade_ratio:.2f}x{span(first.edge_over(total))}"
            wins = f"{total.win_rate:.0%}{span(total.win_interval, '.0%')}"
            rows.append(
                (label if total is first else "", name, wins, trade(total) + span(interval(total.resampled)), edge)
            )
    print_table("Totals, with 95% intervals", ["race", "policy", "wins", "killed / lost", "first wins by"], rows)
    shares = [total.actions.sum(axis=0) / max(total.actions.sum(), 1) for total in totals.values()]
    mix = [(action, *(f"{share[index]:.0%}" for share in shares)) for index, action in enumerate(ACTION_NAMES)]
    print_table("Actions chosen", ["action", *outcomes], mix)
