"""sixfold eval"""

from functools import partial

from cli.console import compile_engine, print_json, print_table, progress
from combat.actions import Action
from combat.policies import BASELINES, load_policy
from training.evaluation import Outcome, evaluate
from training.scenarios import Scenario, load_scenarios

ACTIONS = [action.name.lower() for action in Action]


def compare(names: list[str], source: str, repeats: int, seed: int, jobs: int, as_json: bool) -> None:
    policies = {name: load_policy(name) for name in names or ["learned", *BASELINES]}
    scenarios = load_scenarios(source, seed)
    compile_engine()
    outcomes = {}
    for name, policy in policies.items():
        with progress() as bar:
            task = bar.add_task(name, total=len(scenarios) * repeats)
            outcomes[name] = evaluate(policy, scenarios, repeats, seed, jobs, partial(bar.advance, task))
        if as_json:
            _print_record(name, scenarios, outcomes[name])
    if not as_json:
        _print_tables(scenarios, outcomes, repeats)


def _print_record(name: str, scenarios: list[Scenario], outcomes: list[Outcome]) -> None:
    def rates(outcome: Outcome) -> dict[str, float | None]:
        return {"win_rate": outcome.win_rate, "trade_ratio": outcome.trade_ratio}

    total = Outcome.join(outcomes)
    parts = [
        {"name": scenario.name, **rates(one), "killed_share": one.shares[1], "lost_share": one.shares[0]}
        for scenario, one in zip(scenarios, outcomes, strict=True)
    ]
    actions = dict(zip(ACTIONS, total.actions.sum(axis=0).tolist(), strict=True))
    print_json(
        {
            "policy": name,
            "engine": "sim",
            "battles": len(total.won),
            **rates(total),
            "actions": actions,
            "scenarios": parts,
        }
    )


def _cell(outcome: Outcome) -> str:
    trade = "no loss" if outcome.trade_ratio is None else f"{outcome.trade_ratio:.2f}"
    return f"{outcome.win_rate:4.0%} {trade:>6}"


def _print_tables(scenarios: list[Scenario], outcomes: dict[str, list[Outcome]], repeats: int) -> None:
    totals = {name: Outcome.join(parts) for name, parts in outcomes.items()}
    rows = [(scenario.name, *map(_cell, cells)) for scenario, *cells in zip(scenarios, *outcomes.values(), strict=True)]
    title = f"Wins, and value killed / lost, on the practice engine (battles per scenario: {repeats})"
    print_table(title, ["scenario", *outcomes], [*rows, ("all", *map(_cell, totals.values()))])
    shares = [total.actions.sum(axis=0) / max(total.actions.sum(), 1) for total in totals.values()]
    mix = [
        (action.replace("_", " "), *(f"{share[index]:.0%}" for share in shares)) for index, action in enumerate(ACTIONS)
    ]
    print_table("Actions chosen", ["action", *outcomes], mix)
