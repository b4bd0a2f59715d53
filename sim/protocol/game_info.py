"""ResponseGameInfo, but for the pathing grid, which changes."""

from s2clientprotocol import common_pb2
from s2clientprotocol import sc2api_pb2 as api

from gamedata.names import as_text
from maps.terrain import pack
from sim.protocol.room import GUEST, HOST, Room

MODS = [f"Mods/{name}.SC2Mod" for name in ("Core", "Liberty", "Swarm", "Void")]


def describe(room: Room, seat: int) -> api.ResponseGameInfo:
    """Only a player's own race is told, if they asked for a random one."""
    assert room.game and room.setup
    game, board, opponent = room.game, room.game.board, room.setup.opponent
    info = api.ResponseGameInfo(map_name=board.name, local_map_path=f"{board.name}.SC2Map", mod_names=MODS)
    info.options.CopyFrom(room.joined[seat].options)
    for player in (HOST, GUEST):
        entry = info.player_info.add(player_id=player, type=api.Participant, race_requested=common_pb2.Random)
        if player in room.joined:
            entry.race_requested, entry.player_name = (
                room.joined[player].race or common_pb2.Random,
                as_text(room.joined[player].player_name),
            )
        elif opponent.type == api.Computer:
            entry.type, entry.race_requested, entry.difficulty = api.Computer, opponent.race, opponent.difficulty
        if player == seat:
            entry.race_actual = game.races[seat]
    raw = info.start_raw
    raw.map_size.y, raw.map_size.x = board.terrain.height.shape
    pack(board.terrain.height, raw.terrain_height)
    pack(board.terrain.buildable, raw.placement_grid)
    area = raw.playable_area
    area.p0.x, area.p0.y, area.p1.x, area.p1.y = board.terrain.area
    for x, y in board.starts:
        if (x, y) != game.starts[seat]:
            raw.start_locations.add(x=x, y=y)
    return info
