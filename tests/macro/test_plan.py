"""Plan files."""

from dataclasses import replace

import pytest

from gamedata.mistakes import Mistake
from gamedata.units import RACES
from macro.plan import Step, built_in, read_plan

PLAN = """# Mine.
race: Terran
against: Zerg, Protoss
army: Marine 75, Siege Tank 25
attack: 900
attack after: Combat Shield

14 Supply Depot  0:18
16 Barracks x2   # two
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.txt").write_bytes(text.encode(encoding))
    return read_plan(tmp_path / "mine.txt")


def test_it_reads_like_a_build_order(tmp_path):
    plan = read(tmp_path, PLAN)
    assert plan.steps == (Step(14, "SupplyDepot", 18), Step(16, "Barracks"), Step(16, "Barracks"))
    assert (plan.name, plan.against) == ("mine", {RACES["Zerg"], RACES["Protoss"]})
    assert (plan.mix, plan.attack_upgrade) == ((("Marine", 0.75), ("SiegeTank", 0.25)), "ShieldWall")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("retype", [str.upper, str.lower, lambda text: text.replace(" ", " \t")])
def test_it_reads_the_same_however_it_was_saved(tmp_path, encoding, retype):
    text = retype(PLAN.replace("Mine", "Mîne")).replace("\n", " \r\n\r\n")
    assert read(tmp_path, text, encoding) == read(tmp_path, PLAN)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("20 Baracks", "the nearest are Barracks"),
        ("20 Pylon", "unknown Terran"),
        ("12 Barracks", "in order"),
        ("300 Barracks", "0 to 200"),
        ("Barracks", "neither a step"),
        ("attack: 5", "twice"),
        ("workers: many", "whole number"),
        ("colour: red", "unknown setting"),
        ("then: nothing", "unknown built-in plan"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, line, told):
    with pytest.raises(Mistake, match=f"line 10: .*{told}"):
        read(tmp_path, PLAN + line)


def test_then_goes_on_with_what_another_plan_has_beyond_this_one(tmp_path):
    plan, standard = read(tmp_path, "race: terran\nthen: terran standard\n13 Barracks x2"), built_in("terran-standard")
    assert sorted(step.name for step in plan.steps) == sorted(step.name for step in standard.steps)
    assert replace(plan, name=standard.name, steps=standard.steps) == standard


def test_plans_that_lead_to_each_other_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("macro.plan.FOLDER", tmp_path)
    for name, sequel in (("one", "two"), ("two", "one")):
        (tmp_path / f"{name}.txt").write_text(f"race: Zerg\nthen: {sequel}")
    with pytest.raises(Mistake, match="one leads back to this plan"):
        read_plan(tmp_path / "one.txt")


@pytest.mark.parametrize(
    "line",
    ["18\t1:05\tMarine, Marine\t", "18 01:05 Marines x2", "18. Marine \u00d72 (1:05)", "18,\u00a0Marine x 2, 1:05"],
)
def test_a_step_reads_the_same_as_build_order_sites_write_it(tmp_path, line):
    (tmp_path / "plan.txt").write_text(f"race: Terran\narmy: Marines\n{line}", "utf-8")
    assert read_plan(tmp_path / "plan.txt").steps == (Step(18, "Marine", 65),) * 2
