"""A player's actions: orders, autocast, the camera and chat."""

from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2, sc2api_pb2

from gamedata.names import as_text
from sim import ordering
from sim.protocol.room import Room
from sim.protocol.sight import Sight

SUCCESS = error.Success


def carry_out(room: Room, sight: Sight, action: sc2api_pb2.Action) -> int:
    game, raw = sight.game, action.action_raw
    kind = raw.WhichOneof("action")
    if kind == "unit_command":
        return _command(sight, raw.unit_command)
    if kind == "toggle_autocast":
        return ordering.toggle_autocast(
            game, sight.owner, [*raw.toggle_autocast.unit_tags], raw.toggle_autocast.ability_id
        )
    if kind == "camera_move":
        place = raw.camera_move.center_world_space.x, raw.camera_move.center_world_space.y
        if not game.is_on_map(place):
            return error.Error
        game.cameras[sight.owner] = place
    elif action.HasField("action_chat"):
        is_private = action.action_chat.channel == sc2api_pb2.ActionChat.Team
        room.chat.append((sight.owner, as_text(action.action_chat.message), is_private))
    else:
        return error.NotSupported
    return SUCCESS


def _command(sight: Sight, command: raw_pb2.ActionRawUnitCommand) -> int:
    aim = command.target_world_space_pos
    place = (aim.x, aim.y) if command.HasField("target_world_space_pos") else None
    target = sight.real_tag(command.target_unit_tag) if command.target_unit_tag else 0
    if target is None:
        return error.Error
    if target and sight.game.find(target) is None:
        # That a snapshot's unit has gone is not to be learnt from a refusal: the order leads to where it stood.
        target, place = 0, sight.snapshots[command.target_unit_tag].place
    tags = [*command.unit_tags]
    return ordering.order(sight.game, sight.owner, tags, command.ability_id, target, place, command.queue_command)
