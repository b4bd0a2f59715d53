import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
import sc2.main  # noqa: F401 - it redirects all logs, so it must come before our logging
from hypothesis import settings

from cli.console import compile_engine, start_logging
from cli.main import main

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


@pytest.fixture
def sixfold(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        with pytest.raises(SystemExit) as done:
            main([*line.split(), *map(str, more)])
        return (done.value.code or 0, *capsys.readouterr())

    return run
