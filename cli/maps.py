"""sixfold maps"""

from pathlib import Path

from cli.console import notes, print_json, print_table
from maps.points import find_points
from maps.practice import LAYOUTS, load_board


def show_maps(names: list[str], plot: Path | None, as_json: bool) -> None:
    boards = [load_board(name) for name in names or LAYOUTS]
    maps = [(board, find_points(board.terrain, board.resources)) for board in boards]
    if plot:
        from cli.plots import plot_maps

        plot_maps(maps, plot)
        notes.print(f"Saved the plot to {plot}.")
    if not (names or as_json):
        sizes = [(x1 - x0, y1 - y0) for x0, y0, x1, y1 in (board.terrain.area for board in boards)]
        rows = (
            (board.name, f"{x}x{y}", len(board.starts), len(points))
            for (board, points), (x, y) in zip(maps, sizes, strict=True)
        )
        print_table("The practice engine's own maps", ["name", "size", "starts", "strategic points"], rows)
        return
    for board, points in maps:
        table = [(*point.position, len(point.minerals), len(point.geysers)) for point in points]
        columns = ["x", "y", "minerals", "geysers"]
        if as_json:
            listed = [dict(zip(columns, row, strict=True)) for row in table]
            print_json({"name": board.name, "starts": board.starts, "points": listed})
        else:
            numbered = ((number, *row, "start" * (row[:2] in board.starts)) for number, row in enumerate(table, 1))
            print_table(board.name, ["point", *columns, ""], numbered)
