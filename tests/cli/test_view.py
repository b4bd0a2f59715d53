"""`sixfold view`, in headless Chromium where there is one."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.world.test_match_data import STORED
from world.match import TABLES, Match

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
NAME = '</script><img src=x onerror="alert(1)"> /*game*/ é'


@pytest.fixture
def show(sixfold, tmp_path):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        page, trouble = driver.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))

        def show(match):
            match.save(tmp_path / "my gäme.npz")
            assert sixfold("view", "my gäme.npz")[0] == 0
            page.goto((tmp_path / "my gäme.html").as_uri())
            return page

        yield show
        assert not trouble


def test_the_page_plays_jumps_to_a_fight_shows_its_q_values_and_keeps_names_as_text(show):
    match = Match.load(STORED)
    page = show(replace(match, about=replace(match.about, opponent_name=NAME, map=NAME)))
    expect(page.locator("#title")).to_contain_text(NAME)
    assert not page.locator("img").count()
    page.keyboard.press("End")
    expect(page.locator("#groups")).to_contain_text("No group")
    page.locator("#fights button").click()
    first = match["decisions"][0]
    expect(page.locator("#groups button")).to_have_text("12 Marine")
    expect(page.locator(".figure.taken")).to_have_text(f"{first['scores'][first['action']]:.3f}")
    before = page.locator("#map").screenshot()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#clock")).to_have_text("0:05 / 0:30")
    assert page.locator("#map").screenshot() != before
    for key in ("ArrowUp", "ArrowUp", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#clock")).to_have_text("0:30 / 0:30", timeout=20_000)


def test_a_game_that_has_lost_its_fights_still_shows_its_curves(show):
    page = show(Match.load(STORED).without_fights())
    expect(page.locator("#fights")).to_contain_text("dropped")
    expect(page.locator("#charts")).to_contain_text("workers 12")


def test_the_chance_of_winning_is_drawn_if_the_game_has_it(show):
    match = Match.load(STORED)
    expect(show(match).locator("#charts canvas")).to_have_count(4)
    chances = np.array([(0, 0.37), (300, 0.9)], TABLES["chances"])
    page = show(replace(match, tables={**match.tables, "chances": chances}))
    expect(page.locator("#charts")).to_contain_text("Chance of winning 37%")
    page.keyboard.press("End")
    expect(page.locator("#charts")).to_contain_text("90%")


def test_it_takes_a_replay_or_the_last_game_and_refuses_what_is_neither(sixfold, tmp_path):
    assert "no match data" in sixfold("view")[2]
    sixfold("play --map Sandbox --minutes 0.02 --replay game.SC2Replay")
    assert sixfold("view game.npz")[0] == sixfold("view --out last.html")[0] == 0
    assert (tmp_path / "game.html").read_bytes() == (tmp_path / "last.html").read_bytes()
    assert sixfold("view . --out folder.html")[0] == 0
    assert (tmp_path / "folder.html").read_bytes() == (tmp_path / "game.html").read_bytes()
    assert "not a match file" in sixfold("view game.html")[2]
    assert "not overwritten" in sixfold("view game.npz --out game.npz")[2]
