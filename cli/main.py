"""The commands and their options. Each imports its work only when it is called, so that `--help` is quick."""

import os
import sys
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import ladder_commands
from cli.options import (
    CORES,
    LAST_SEED,
    POLICIES,
    DataDir,
    EnemyBuild,
    EnemyRace,
    GameSeed,
    Jobs,
    Json,
    Realtime,
    Seed,
    data_folder,
    rolled,
)
from gamedata.mistakes import Mistake, choose

LEARNERS = ("rollout", "odds", "value", "strategy", "table", "classifier")
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, help="A StarCraft II bot with learned combat.")


app.add_typer(ladder_commands.app, name="ladder")


@app.command()
def play(
    vs: Annotated[str, Option(help="A level from VeryEasy to CheatInsane, human, or a bot's folder or zip.")] = "Hard",
    race: Annotated[str | None, Option(help="terran, protoss, zerg or random; the plan's, or else terran.")] = None,
    enemy_race: EnemyRace = "random",
    enemy_build: EnemyBuild = "random",
    map_: Annotated[str | None, Option("--map", help="A map's name, a map file (.zip) or an .SC2Map.")] = None,
    engine: Annotated[str, Option(help="sc2, sim (the practice engine), or auto: sc2 if it is installed.")] = "auto",
    policy: Annotated[str, Option(help=f"Who fights: {POLICIES}")] = "learned",
    plan: Annotated[str | None, Option(help="A plan's name or file, or learned; else by its record.")] = None,
    seed: GameSeed = None,
    games: Annotated[int, Option(min=1, max=100_000, help="Games to play, on consecutive seeds.")] = 1,
    jobs: Jobs = 1,
    minutes: Annotated[float | None, Option(help="Call a tie after this much game time.")] = 60,
    realtime: Realtime = False,
    replay: Annotated[Path | None, Option(help="Record the game here; the real game's replay goes beside it.")] = None,
    data_dir: DataDir = None,
    debug: Annotated[bool, Option("--debug", help="Draw in the game, log refusals, stop at an exception.")] = False,
    as_json: Json = False,
) -> None:
    """Play against the computer or another bot."""
    from cli import booking
    from cli import play as command

    rival = booking.find_rival(vs)
    loadout, race = booking.equip(policy, plan, race, data_folder(data_dir))
    fixture = booking.parse_fixture(
        None if rival else vs, race, enemy_race, enemy_build, rolled(seed), minutes, realtime
    )
    # A seed is given to get the same game again, so earlier games must not change the plan.
    loadout = replace(
        loadout, replay=replay and replay.expanduser(), debug=debug, remembers=seed is None or bool(data_dir)
    )
    command.play(fixture, rival, engine, map_, loadout, games, jobs, as_json)


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 0,
    map_: Annotated[str | None, Option("--map", help="A practice map's name, or a map file (.zip).")] = None,
    vs: Annotated[str, Option(help="The computer's level, or none for a player who gives no orders.")] = "Hard",
    enemy_race: EnemyRace = "random",
    enemy_build: EnemyBuild = "random",
    seed: GameSeed = None,
    minutes: Annotated[float | None, Option(help="Call a tie after this much game time.")] = None,
    realtime: Realtime = False,
) -> None:
    """Run the practice engine on 127.0.0.1, with one game waiting for any bot to join."""
    from cli import serve as command

    command.serve(port, map_, vs, enemy_race, enemy_build, rolled(seed), minutes, realtime)


@app.command()
def maps(
    names: Annotated[list[str] | None, Argument(metavar="[NAME|FILE]...", help="Our maps, or map files.")] = None,
    plot: Annotated[Path | None, Option(help="Draw them in this picture file.")] = None,
    as_json: Json = False,
) -> None:
    """List the practice maps, or show the strategic points of some maps."""
    from cli.maps import show_maps

    show_maps(names or [], plot and plot.expanduser(), as_json)


@app.command()
def view(
    file: Annotated[Path | None, Argument(help="A recorded game or a data folder; else the last game played.")] = None,
    out: Annotated[Path | None, Option(help="The page to write; named after the game unless given.")] = None,
) -> None:
    """Turn a recorded game into one web page."""
    from cli import view as command

    command.view(data_folder(file), out and out.expanduser())


@app.command()
def doctor(data_dir: DataDir = None) -> None:
    """Show what was found: the game, its maps, the model, and which engine would play."""
    from cli import doctor as command

    command.doctor(data_folder(data_dir))


@app.command()
def train(
    out: Annotated[Path, Option(help="Where to save the model.")] = Path("model.npz"),
    learner: Annotated[
        str | None, Option(help="rollout (the default), odds, value, strategy, table or classifier.")
    ] = None,
    race: Annotated[
        str | None, Option(help="Whose armies to control: terran, protoss, zerg or all (the default).")
    ] = None,
    minutes: Annotated[float | None, Option(help="Stop after about this long: 5, unless --rounds is given.")] = None,
    rounds: Annotated[int | None, Option(min=1, help="Stop at this many rounds in all, which is repeatable.")] = None,
    source: Annotated[Path | None, Option("--from", metavar="DIR", help="Retrain on this match data.")] = None,
    policy: Annotated[str | None, Option(help="With --from: the model to begin as; else --out, or learned.")] = None,
    map_: Annotated[list[str] | None, Option("--map", help="Repeatable: where value or strategy play.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run, or the model, at --out.")] = False,
    seed: Annotated[int | None, Option(min=0, max=LAST_SEED, help="0 unless given.")] = None,
    jobs: Jobs = CORES,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")] = None,
) -> None:
    """Train a model, on the practice engine."""
    out, limits = out.expanduser(), (resume, minutes, rounds, jobs, cluster)
    learner = learner and choose("learner", learner, {name: name for name in LEARNERS})
    if learner in ("value", "strategy"):
        from cli import train_networks

        if source or policy or race:
            raise Mistake(f"--learner {learner} takes none of --from, --policy and --race")
        train_networks.train(out, learner, map_ or [], seed or 0, *limits)
    elif map_:
        raise Mistake("--map goes with --learner value or strategy")
    elif source:
        from cli import retrain

        current = retrain.current_model(out, policy)
        retrain.retrain(
            retrain.prepare(out, source.expanduser(), current, learner, race, seed, resume), current, *limits
        )
    elif learner == "odds":
        from cli import train_odds

        if resume or race:
            raise Mistake("--learner odds takes neither --resume nor --race")
        train_odds.train(out, policy or "learned", seed or 0, *limits[1:])
    elif policy:
        raise Mistake("--policy goes with --from; to train a model on, use --resume --out FILE")
    else:
        from cli import train as command

        command.train(command.prepare(out, learner, race, seed, resume), *limits)


@app.command("eval")
def evaluate(
    policy: Annotated[list[str] | None, Option(help=f"Repeatable; all four unless given: {POLICIES}")] = None,
    scenarios: Annotated[str, Option(help="standard, smac, mixed, scenario files, or match data.")] = "standard",
    race: Annotated[str | None, Option(help="Only the scenarios in which our army is of this race.")] = None,
    repeats: Annotated[int | None, Option(min=1, max=100_000, help="Per scenario 20; per logged fight 3.")] = None,
    noise: Annotated[float, Option(min=0, max=0.5, help="Put the engine's numbers off by up to this share.")] = 0,
    protocol: Annotated[bool, Option("--protocol", help="Have the whole bot play each battle, which is slow.")] = False,
    seed: Seed = 0,
    jobs: Jobs = CORES,
    as_json: Json = False,
) -> None:
    """Compare combat policies on the same battles, on the practice engine."""
    from cli import evaluate as command

    command.compare(policy or [], command.Contest.of(scenarios, race, repeats, seed, noise, protocol), jobs, as_json)


@app.command()
def thesis(
    tests: Annotated[list[int] | None, Argument(metavar="[1-8]...", help="All eight unless given.")] = None,
    out: Annotated[Path, Option(help="The folder for the graphs.")] = Path("thesis"),
    games: Annotated[int | None, Option(min=1, max=100_000, help="Per test: 1,000 battles, or 50 whole games.")] = None,
    seed: Seed = 0,
    jobs: Jobs = CORES,
) -> None:
    """Run the thesis's experiments on the practice engine, and draw their graphs."""
    from cli.thesis import reproduce

    reproduce(tests or [], out.expanduser(), games, seed, jobs)


def main(arguments: list[str] | None = None) -> None:
    # Our matrices are small: more BLAS threads only get in each other's way.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a map's name may not fit a Windows code page
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        sys.exit(app(arguments or ["--help"], prog_name="sixfold", standalone_mode=False))
    except (Mistake, OSError, typer.TyperException) as mistake:
        message = mistake.format_message() if hasattr(mistake, "format_message") else str(mistake)
        print("error:", *message.splitlines(), file=sys.stderr)
        sys.exit(2)
