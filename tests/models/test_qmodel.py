import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from combat.policies import load_policy
from gamedata.mistakes import Mistake
from models.files import write_atomically
from models.qmodel import SHIPPED, QModel

MODEL = QModel(("count", "range"), ((np.eye(2, 3), np.zeros(3)), (np.ones((3, 6)), np.arange(6.0))), {"seed": 1})


def test_a_model_comes_back_whole(tmp_path):
    MODEL.save(tmp_path / "new folder" / "mödel")
    loaded = QModel.load(tmp_path / "new folder" / "mödel", 6)
    assert (loaded.features, loaded.training) == (MODEL.features, MODEL.training)
    assert loaded.predict(np.array([[2.0, -5.0]])).tolist() == [[2, 3, 4, 5, 6, 7]]


def test_format_1_stays_readable(tmp_path):
    arrays = {"weights0": np.ones((1, 6)), "biases0": np.zeros(6)}
    np.savez(tmp_path / "old.npz", format=1, features=["count"], training="{}", **arrays)
    assert load_policy(str(tmp_path / "old.npz")).score({"count": np.full((1, 1), 2)}).tolist() == [[[2] * 6]]


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "cannot read"),
        (lambda path: path.write_text("hello"), "not a model file"),
        (lambda path: path.write_bytes(SHIPPED.read_bytes()[:5000]), "damaged"),
        (lambda path: np.savez(path, format=2), "has format 2"),
        (lambda path: np.savez(path, format=1, features=np.array([print], object)), "damaged"),
        (lambda path: np.savez_compressed(path, format=np.zeros(70 << 20, np.uint8)), "too large"),
        (lambda path: replace(MODEL, features=("count",)).save(path), "do not lead"),
        (lambda path: replace(MODEL, features=("count", "mood")).save(path), "mood"),
        (lambda path: replace(MODEL, layers=((np.full((2, 6), np.nan), np.zeros(6)),)).save(path), "NaN"),
    ],
)
def test_a_bad_model_file_names_its_fault(tmp_path, write, cause):
    write(tmp_path / "model.npz")
    with pytest.raises(Mistake, match=cause):
        load_policy(str(tmp_path / "model.npz"))


@given(st.floats(0, 0.999), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path_factory, where, flip):
    path = tmp_path_factory.mktemp("model") / "model.npz"
    MODEL.save(path)
    content = bytearray(path.read_bytes())
    content[int(where * len(content))] ^= flip
    path.write_bytes(content)
    try:
        loaded = QModel.load(path, 6)
    except Mistake as mistake:
        assert str(path) in str(mistake)
    else:
        assert (loaded.predict(np.ones((1, 2))) == MODEL.predict(np.ones((1, 2)))).all()


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "model").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(Mistake, match="No space left"):
        write_atomically(tmp_path / "model", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
