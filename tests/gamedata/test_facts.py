import csv

import pytest

from gamedata.catalog import Catalog
from gamedata.mistakes import Mistake, choose
from gamedata.recipes import RECIPES
from gamedata.tables import type_id
from gamedata.units import AIR, GROUND, ROWS, TYPES, WEAPONS
from maps.board import read_parts
from tests.real import FOLDER, REFERENCE, needs_real


@needs_real
def test_the_tables_say_what_the_real_game_says():
    real, kinds = Catalog.of_game(read_parts(REFERENCE)[0]), list(ROWS)
    for column in ("minerals", "gas", "supply", "provides", "armor", "sight", "speed", "traits"):
        assert real.types[column][kinds] == pytest.approx(TYPES[column][kinds], rel=1e-3, abs=1e-5), column
    for column in ("damage", "attacks", "range", "period", "bonus", "bonus_against"):
        assert real.weapons[column][kinds] == pytest.approx(WEAPONS[column][kinds], abs=0.01), column
    assert real.recipes == RECIPES


@needs_real
def test_life_shields_and_energy_are_the_real_ones():
    with (FOLDER / "units" / "units.csv").open() as file:
        real = {row["unit"]: row for row in csv.DictReader(file)}
    shared = [(kind, real[row["name"]]) for kind, row in ROWS.items() if row["name"] in real]
    assert len(shared) > 120
    for kind, row in shared:
        figures = tuple(float(row[name] or 0) for name in ("LifeMax", "ShieldsMax", "EnergyMax"))
        assert TYPES[["life", "shields", "energy"]][kind].item() == figures


@needs_real
def test_a_live_game_overrules_the_tables():
    data = read_parts(REFERENCE)[0]
    data.units[type_id("Marine")].mineral_cost = 60
    data.upgrades[RECIPES["Stimpack"].product].Clear()
    recipes = Catalog.of_game(data).recipes
    assert recipes["Marine"].minerals == 60
    assert "Stimpack" not in recipes


@pytest.mark.parametrize(
    ("name", "price"),
    [
        ("OrbitalCommand", (150, 0, 0)),
        ("SpawningPool", (200, 0, 0)),
        ("Zergling", (50, 0, 1)),
        ("Ravager", (25, 75, 1)),
    ],
)
def test_prices_leave_out_the_maker(name, price):
    assert (RECIPES[name].minerals, RECIPES[name].gas, RECIPES[name].supply) == price


@pytest.mark.parametrize("name", ["VoidRay", "Carrier", "Battlecruiser", "Baneling", "Bunker", "Sentry", "Oracle"])
def test_weapons_that_the_api_omits_are_known(name):
    assert WEAPONS["damage"][type_id(name), [GROUND, AIR]].max() > 0


@pytest.mark.parametrize("name", ["Larva", "Egg", "Changeling", "Broodling", "Interceptor", "MULE"])
def test_free_units_are_worth_nothing(name):
    assert TYPES["value"][type_id(name)] == 0


def test_names_match_however_they_are_typed():
    assert {
        choose("level", typed, {"VeryHard": 7}) for typed in ("veryhard", " Very Hard ", "very_hard", "VERY-HARD")
    } == {7}
    with pytest.raises(Mistake, match="unknown level 'x'; choose from VeryHard"):
        choose("level", "x", {"VeryHard": 7})
