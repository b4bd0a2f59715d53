import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from cli.console import compile_engine, start_logging

settings.register_profile("quick", max_examples=20, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    start_logging()
    if not hasattr(config, "workerinput"):
        compile_engine()


@pytest.fixture(autouse=True)
def no_game_installed_and_no_data(monkeypatch, tmp_path):
    monkeypatch.setenv("SIXFOLD_DATA", str(tmp_path / "user data"))
    monkeypatch.delenv("AIARENA_TOKEN", raising=False)
    monkeypatch.setenv("SC2PATH", str(tmp_path / "no game"))


@pytest.fixture
def logs():
    from loguru import logger

    lines = []
    sink = logger.add(lines.append, level="INFO", format="{message}")
    yield lines
    logger.remove(sink)
