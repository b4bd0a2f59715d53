"""Debug requests: create and kill units, set their values, add resources or upgrades, lift the fog."""

from s2clientprotocol import debug_pb2

from gamedata import traits
from gamedata.recipes import RESEARCHES
from gamedata.units import NEUTRALS, TYPES
from maps.terrain import Point, window
from sim import state
from sim.game import Game
from sim.kernel.report import NEUTRAL_OWNER
from sim.protocol.refusal import Refusal
from sim.protocol.sight import Sight
from sim.rules import SIMULATED
from sim.sites import snap

GIFT = 5000
_NEAREST_FIRST = sorted((complex(x, y) for x in range(-12, 13) for y in range(-12, 13)), key=abs)
_GIFTS = {debug_pb2.minerals: ["minerals"], debug_pb2.gas: ["gas"], debug_pb2.all_resources: ["minerals", "gas"]}
_VALUES = debug_pb2.DebugSetUnitValue
_FIELDS = {_VALUES.Life: "life", _VALUES.Shields: "shield", _VALUES.Energy: "energy"}


def obey(sight: Sight, command: debug_pb2.DebugCommand) -> None:
    game, kind = sight.game, command.WhichOneof("command")
    player = game.players[sight.owner]
    if kind == "create_unit":
        _create(sight, command.create_unit)
    elif kind == "kill_unit":
        for tag in command.kill_unit.tag:
            if (unit := game.find(sight.real_tag(tag) or tag)) is not None:
                unit["life"] = 0
        game.settle()
        game.bury()
    elif kind == "unit_value":
        _set_value(sight, command.unit_value)
    elif kind == "game_state" and command.game_state == debug_pb2.show_map:
        player["sees_all"] = not player["sees_all"]
    elif kind == "game_state" and command.game_state in _GIFTS:
        for resource in _GIFTS[command.game_state]:
            player[resource] += GIFT
    elif kind == "game_state" and command.game_state == debug_pb2.upgrade:
        done = player["upgrades"].copy()
        player["upgrades"][[one.product for one in RESEARCHES.values() if not one.after or done[one.after]]] = True
        game.settle()
    elif kind != "draw":  # there is no screen to draw on
        name = debug_pb2.DebugGameState.Name(command.game_state) if kind == "game_state" else kind
        raise Refusal(f"The practice engine does not support the debug command {name}")
    game.run(0)


def _create(sight: Sight, request: debug_pb2.DebugCreateUnit) -> None:
    game, kind, place = sight.game, request.unit_type, (request.pos.x, request.pos.y)
    if kind not in SIMULATED and kind not in NEUTRALS:
        raise Refusal(f"The practice engine does not have the unit type {kind}")
    if request.owner not in (state.NEUTRAL, 1, 2, NEUTRAL_OWNER) or not game.is_on_map(place):
        raise Refusal("A unit needs an owner who is in the game, and a place on the map")
    owner = state.NEUTRAL if kind in NEUTRALS else request.owner % NEUTRAL_OWNER
    for _ in range(request.quantity):
        if game.is_full:
            raise Refusal("The practice engine has no room for more units")
        x, y = _free_site(game, kind, place) if TYPES["width"][kind] else place + game.rng.uniform(-0.1, 0.1, 2)
        game.spawn(kind, owner, x, y)


def _free_site(game: Game, kind: int, place: Point) -> Point:
    """The nearest where its footprint has ground to itself. A refinery belongs on a geyser, and stays."""
    width, height = int(TYPES["width"][kind]), int(TYPES["height"][kind])
    x, y = snap(kind, *place)
    free = game.board.terrain.walkable & ~game.sites.covered
    for step in _NEAREST_FIRST if not TYPES["traits"][kind] & traits.REFINERY else ():
        cells = free[window(x + step.real, y + step.imag, width, height)]
        if cells.shape == (height, width) and cells.all():
            return x + step.real, y + step.imag
    return (x, y) if game.is_on_map((x, y)) else place


def _set_value(sight: Sight, request: debug_pb2.DebugSetUnitValue) -> None:
    if (unit := sight.game.find(request.unit_tag)) is not None and request.value >= 0:
        facts = TYPES[unit["type"]]
        most = {"life": unit["life_max"], "shield": facts["shields"], "energy": facts["energy"]}
        field = _FIELDS[request.unit_value]
        unit[field] = min(request.value, most[field])
        sight.game.settle()
