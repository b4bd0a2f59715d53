import asyncio
import subprocess
import sys
from pathlib import Path

from sc2.bot_ai import BotAI
from sc2.data import Race, Result
from sc2.ids.unit_typeid import UnitTypeId
from sc2.main import play_from_websocket
from sc2.player import Bot


class Plain(BotAI):
    """Uses only python-sc2's own ways, and none of Sixfold's."""

    async def on_step(self, iteration):
        if iteration == 0:
            await self.client.debug_all_resources()
        elif iteration == 1:
            await self.build(UnitTypeId.SUPPLYDEPOT, near=self.start_location.towards(self.game_info.map_center, 8))
        elif self.structures(UnitTypeId.SUPPLYDEPOT).ready and not self.units(UnitTypeId.MARINE):
            await self.client.debug_create_unit([(UnitTypeId.MARINE, 30, self.start_location, 1)])
        for marine in self.units(UnitTypeId.MARINE).idle:
            marine.attack(self.enemy_start_locations[0])


def test_any_python_sc2_bot_can_join_and_win_and_the_server_then_exits():
    line = [sys.executable, "-c", "from cli.main import main; main()", "serve", "--map", "sandbox", "--vs", "none"]
    with subprocess.Popen(
        [*line, "--minutes", "3"], cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip().removeprefix("listening on ")
            assert address.startswith("127.0.0.1:")
            bot = Bot(Race.Terran, Plain())
            assert asyncio.run(play_from_websocket(f"ws://{address}/sc2api", bot, False, None)) == Result.Victory
            assert len(bot.ai.expansion_locations_list) == 4
            assert server.wait(10) == 0
        finally:
            server.kill()
