"""The commands under `sixfold ladder`, and their options."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli.options import POLICIES, DataDir, GameSeed, data_folder, rolled

app = typer.Typer(help="Package the bot for AI Arena, upload it, and pull its matches.")

ZIP = Path("sixfold.zip")
API = "https://aiarena.net/api/"
CHECK_MINUTES = 6
Zip = Annotated[Path, Argument(metavar="[FILE]", help="The zip.")]
BotId = Annotated[int, Option(min=1, help="The number in the address of your bot's page.")]
ApiUrl = Annotated[str, Option(help="The site's API. Its token comes from AIARENA_TOKEN.")]
Minutes = Annotated[float, Option(help="Of game time, after which the check's match is a tie.")]


@app.command()
def package(
    out: Annotated[Path, Option(help="Where to write the zip.")] = ZIP,
    policy: Annotated[str, Option(help=f"Who fights: {POLICIES.replace('search, ', '')}")] = "learned",
    plan: Annotated[
        list[str] | None, Option(metavar="FILE...", help="Plans in place of the built-in, or learned.")
    ] = None,
    race: Annotated[str | None, Option(help="To ask for where it is not forced; the plan's, or else terran.")] = None,
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
) -> None:
    """Write the zip that the ladder takes."""
    from cli import ladder

    if more and not plan:
        raise typer.BadParameter(f"{more[0]!r} needs --out or --plan before it")
    ladder.package(out.expanduser(), policy, [*(plan or ()), *(more or ())], race)


@app.command()
def check(
    file: Zip = ZIP,
    race: Annotated[str, Option(help="The race that is forced on the bot.")] = "random",
    minutes: Minutes = CHECK_MINUTES,
    python: Annotated[str | None, Option(help="Run the bot with this Python; Sixfold's own unless given.")] = None,
    seed: GameSeed = None,
) -> None:
    """Have a zip play a match on the practice engine, as the ladder would run it."""
    from cli import ladder

    ladder.check(file.expanduser(), race, minutes, python, rolled(seed))


@app.command()
def upload(bot_id: BotId, file: Zip = ZIP, api_url: ApiUrl = API, minutes: Minutes = CHECK_MINUTES) -> None:
    """Check a zip, and make it your bot's on the site."""
    from cli import ladder

    ladder.upload(file.expanduser(), bot_id, api_url, minutes, rolled(None))


@app.command()
def pull(
    bot_id: BotId,
    api_url: ApiUrl = API,
    data_dir: DataDir = None,
    last: Annotated[int, Option(min=1, max=100_000, help="Matches to look back over.")] = 1000,
) -> None:
    """Download your bot's data and results, with the logs and replays of its losses, and print its record."""
    from cli import ladder

    ladder.pull(bot_id, api_url, data_folder(data_dir, "ladder", str(bot_id)), last)
