import zipfile

import pytest

from gamedata.mistakes import Mistake
from maps.board import LARGEST_PART, read_board
from maps.practice import build, load_board
from tests.stage import stage


@pytest.fixture
def messages():
    session = stage()
    data, info = session.ask(data={}).data, session.ask(game_info={}).game_info
    return {"data.pb": data, "game_info.pb": info, "observation.pb": session.observe()}


def write(path, parts, folder=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(folder + name, part if isinstance(part, bytes) else part.SerializeToString())
    return path


@pytest.mark.parametrize("folder", ["", "my map/"])
def test_a_first_frame_gives_the_map_back(tmp_path, messages, folder):
    board, original = load_board(str(write(tmp_path / "é map.ZIP", messages, folder))), build("Sandbox")
    assert (board.name, board.starts) == (original.name, original.starts)
    assert (board.terrain.walkable == original.terrain.walkable).all()
    assert sorted(board.neutrals.tolist()) == sorted(original.neutrals.tolist())


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda parts: parts.pop("data.pb"), "lacks data.pb"),
        (lambda parts: parts.update({"game_info.pb": b"\xff\xff"}), "cannot read"),
        (lambda parts: parts.update({"data.pb": bytes(LARGEST_PART + 1)}), "too large"),
        (lambda parts: parts["game_info.pb"].start_raw.ClearField("start_locations"), "fewer than two start"),
        (lambda parts: setattr(parts["game_info.pb"].start_raw.pathing_grid, "data", b"x"), "damaged grid"),
        (lambda parts: setattr(parts["game_info.pb"].start_raw.playable_area.p1, "x", 999), "playable area"),
        (lambda parts: setattr(parts["observation.pb"].observation.raw_data.units[0].pos, "x", 1e6), "outside"),
    ],
)
def test_a_bad_map_file_names_its_fault(tmp_path, messages, damage, cause):
    damage(messages)
    with pytest.raises(Mistake, match=cause):
        read_board(write(tmp_path / "map.zip", messages))


def test_a_maps_name_cannot_command_the_terminal(tmp_path, messages):
    messages["game_info.pb"].map_name = "Odd\x1b[2J\nname"
    assert read_board(write(tmp_path / "map.zip", messages)).name == "Odd[2Jname"
