import json

import pytest

from gamedata.mistakes import Mistake
from training.scenarios import load_scenarios

CLEAN = [{"own": {"Marine": 10, "SiegeTank": 1}, "enemy": {"Zealot": 6}, "own_upgrades": ["Stimpack"]}]
AS_TYPED = [{"Own": {"marine": 10.0, "Siege Tank": 1}, "enemy": {"ZEALOT": 6}, "own upgrades": ["stimpack"]}]


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.json").write_bytes(text.encode(encoding))
    return load_scenarios(str(tmp_path), 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_alike_however_it_was_typed_and_saved(tmp_path, encoding):
    typed = json.dumps(AS_TYPED, indent=2).replace("\n", "\r\n")
    assert load(tmp_path, typed, encoding) == load(tmp_path, json.dumps(CLEAN))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '[{"own": {"Marin": 1}, "enemy": {"Zealot": 1}}]',
            "scenario 1: unknown practice engine unit 'Marin'; the nearest are Marine",
        ),
        ('[{"own": {"Marine": -1}, "enemy": {"Zealot": 1}}]', "count of 'Marine'"),
        ('[{"own": {"Marine": 1e9}, "enemy": {"Zealot": 1}}]', "count of 'Marine'"),
        ('[{"own": {"Marine": 1, "marine": 2}, "enemy": {"Zealot": 1}}]', "given twice"),
        ('[{"own": {"Marine": 1}}]', '"enemy" must'),
        ('[{"own": {"Marine": 1}, "enemy": {"Zealot": 1}, "upgrades": []}]', "unknown key 'upgrades'"),
        ('[{"own": ', "line 1"),
        ("{}", "must hold a list"),
        pytest.param("[" * 100_000, "recursion", id="deep"),
        pytest.param(" " * 2_000_000, "over 1 MB", id="large"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, cause):
    with pytest.raises(Mistake, match=cause):
        load(tmp_path, text)
