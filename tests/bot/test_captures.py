"""The bot's first steps on frames from the real game, and on ids that python-sc2 lacks or reads otherwise."""

import numpy as np
import pytest
from s2clientprotocol import data_pb2, error_pb2, raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.dicts.unit_abilities import UNIT_ABILITIES
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from bot.ids import Ids
from gamedata.recipes import RECIPES, generic
from gamedata.tables import type_id
from maps.board import read_parts
from maps.terrain import unpack, window
from tests.real import SHIFTED, each_capture, needs_real
from tests.stage import FIELD, play, stage

Aim = data_pb2.AbilityData
STEPS = 6


class Still:
    """A game that shows one frame over and over, with money for a few buildings from the third step on."""

    def __init__(self, data, info, frame):
        self.replies = {"data": data, "game_info": info, "observation": frame, "ping": {"base_build": 75689}}
        self.replies["join_game"] = {"player_id": 1}
        self.frame, self.steps, self.commands = frame, 0, []

    async def send_bytes(self, message):
        request = api.Request.FromString(message)
        kind = request.WhichOneof("request")
        self.commands += [(self.steps, action.action_raw.unit_command) for action in request.action.actions]
        if kind == "step":
            self.steps += 1
            self.frame.observation.game_loop += request.step.count
            common = self.frame.observation.player_common
            if self.steps == 2:
                common.minerals, common.food_used, common.food_cap = 1000, 19, 20
            if self.steps == STEPS:
                self.frame.player_result.add(player_id=1, result=api.Victory)
        reply = {"placements": [{"result": error_pb2.Success}]} if kind == "query" else self.replies.get(kind, {})
        self.response = api.Response(status=api.in_game, **{kind: reply}).SerializeToString()

    async def receive_bytes(self):
        return self.response


def first_steps(data, info, frame, watch=None):
    summary = play(None, None, watch, socket=(game := Still(data, info, frame)))
    assert (summary.result, summary.errors) == ("Victory", 0)
    return game.commands


@each_capture("captures", "armies")
def test_first_steps_are_legal(capture):
    data, info, frame = read_parts(capture)
    units = {unit.tag: unit for unit in frame.observation.raw_data.units}
    abilities = {ability.ability_id: ability for ability in data.abilities}
    free = unpack(info.start_raw.placement_grid) & unpack(info.start_raw.pathing_grid)
    commands = first_steps(data, info, frame)
    assert {319, 318} <= {command.ability_id for _, command in commands}
    for _, command in commands:
        ability, aim = abilities[command.ability_id], command.WhichOneof("target")
        allowed = {None: (Aim.Target.Value("None"), Aim.PointOrNone), "target_unit_tag": (Aim.Unit, Aim.PointOrUnit)}
        assert ability.available and ability.target in allowed.get(aim, (Aim.Point, Aim.PointOrUnit))
        assert aim != "target_unit_tag" or command.target_unit_tag in units
        for tag in command.unit_tags:
            card = {generic(one.value) for one in UNIT_ABILITIES[UnitTypeId(units[tag].unit_type)]}
            assert units[tag].alliance == raw_pb2.Self and generic(command.ability_id) in card
        place, size = command.target_world_space_pos, int(2 * ability.footprint_radius)
        assert 0 <= place.x < free.shape[1] and 0 <= place.y < free.shape[0]
        if ability.is_building and aim == "target_world_space_pos":
            assert free[window(place.x, place.y, size, size)].all()
            free[window(place.x, place.y, size, size)] = False


def our_frame(prepare=None):
    game = stage()
    if prepare:
        prepare(game)
    return game.ask(data={}).data, game.ask(game_info={}).game_info, game.observe()


def test_unknown_ids_are_logged_once_and_an_unknown_enemy_is_a_threat_and_a_target(logs):
    data, info, frame = our_frame(
        lambda game: (game.spawn("Marine", 1, FIELD, 6), game.spawn("Roach", 2, (59.0, 30.0)))
    )
    raw = frame.observation.raw_data
    enemy = next(unit for unit in raw.units if unit.alliance == raw_pb2.Enemy)
    enemy.unit_type, raw.units[0].unit_type = 2046, 3000
    enemy.buff_ids.append(999)
    next(unit for unit in raw.units if unit.orders).orders[0].ability_id = 4135
    raw.player.upgrade_ids.append(306)
    raw.effects.add(effect_id=77, pos=[{"x": 5, "y": 5}])
    frame.action_errors.add(ability_id=4119)
    values = []

    def watch(bot):
        bot.already_pending(UnitTypeId.SCV)
        values.append(bot.managers.knowledge.memory.army_value())

    commands = first_steps(data, info, frame, watch)
    assert values[0] > 0
    assert enemy.tag in {command.target_unit_tag for _, command in commands}
    assert sorted(int(line.split()[-3].strip(";")) for line in logs if "unknown" in line) == [
        77,
        306,
        999,
        2046,
        3000,
        4119,
        4135,
    ]


def test_shifted_ids_are_translated_by_name_both_ways():
    data, info, frame = our_frame()
    for unit in data.units:
        unit.unit_id += 1
    for ability in data.abilities:
        ability.ability_id += 7000
        ability.remaps_to_ability_id += 7000 * bool(ability.remaps_to_ability_id)
    for unit in frame.observation.raw_data.units:
        unit.unit_type += 1
        for order in unit.orders:
            order.ability_id += 7000
    workers = []
    commands = first_steps(data, info, frame, lambda bot: workers.append(len(bot.workers.gathering)))
    assert workers[0] == 12
    assert commands[0][1].ability_id == RECIPES["SCV"].ability + 7000


@needs_real
def test_the_shifted_capture_is_read_and_ordered_by_name():
    data = read_parts(SHIFTED)[0]
    ids = Ids(data)
    (baneling,) = [
        one.ability_id for one in data.abilities if (one.link_name, one.link_index) == ("MorphToBaneling", 0)
    ]
    request = api.Request(action={"actions": [{"action_raw": {"unit_command": {"ability_id": 4121}}}]})
    ids.request(request)
    assert (
        request.action.actions[0].action_raw.unit_command.ability_id
        == baneling
        != AbilityId.MORPHTOBANELING_BANELING.value
    )
    named = [one for one in ids.data(data).upgrades if one.name]
    assert len(named) > 150 and all(UpgradeId(one.upgrade_id).name == one.name.upper() for one in named)


def test_a_type_that_only_the_game_knows_keeps_its_weapon():
    data, info, frame = our_frame(lambda game: (game.spawn("Marine", 1, FIELD), game.spawn("Roach", 2, (59.0, 30.0))))
    next(unit for unit in data.units if unit.unit_id == type_id("Roach")).name = "SomethingNew"
    damage = []

    def watch(bot):
        knowledge = bot.managers.knowledge
        damage.extend(knowledge.catalog.weapons["damage"][knowledge.foes["type"]].tolist())

    first_steps(data, info, frame, watch)
    assert damage[0] == [16, 0]


@pytest.mark.parametrize("seed", range(6))
def test_it_copes_with_any_part_of_a_frame(seed):
    """No town hall, no workers, no resources, no other start: whatever the dice leave."""
    data, info, frame = our_frame(
        lambda game: (game.spawn("Marine", 1, FIELD, 3), game.spawn("Roach", 2, (59.0, 30.0)))
    )
    rng, units = np.random.default_rng(seed), frame.observation.raw_data.units
    kept = {kind for kind in sorted({unit.unit_type for unit in units}) if rng.random() < seed / 6}
    for index in reversed(range(len(units))):
        if units[index].unit_type not in kept:
            del units[index]
    del info.start_raw.start_locations[: seed % 2]
    commands = first_steps(data, info, frame)
    assert {tag for _, command in commands for tag in command.unit_tags} <= {unit.tag for unit in units}
