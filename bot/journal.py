"""Keeps a game's match data, and words its tags."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from loguru import logger

from bot.loadout import Loadout
from gamedata.mistakes import Mistake
from models.files import write_atomically, zipped
from world.match import About, Match
from world.recorder import Recorder

SAVE_LOOPS = 6720  # five minutes, so that a bot which is killed has lost little
LONGEST_TAG = 32
LONGEST_TEXT = 200


def tag(text: str) -> str:
    """The chat line that the ladder turns into a tag, in the characters that it keeps."""
    return "Tag:" + re.sub(r"[^a-z0-9_:-]+", "_", text.lower())[:LONGEST_TAG]


class Journal:
    def __init__(self, loadout: Loadout) -> None:
        now, self.archive, self.replay = datetime.now(UTC), loadout.archive, loadout.replay
        self.about = About(loadout.engine, started=f"{now:%Y-%m-%dT%H:%M:%SZ}", model=loadout.model)
        self.update(opponent=loadout.opponent)
        self.path = self.archive and self.archive.new_match_path(now, self.about.opponent)
        self.recorder: Recorder | None = None
        self._saved_at: int | None = None
        self._told: set[str] = set()
        self._has_complained = False

    def update(self, **facts: Any) -> None:
        facts = {name: fact[:LONGEST_TEXT] if isinstance(fact, str) else fact for name, fact in facts.items()}
        self.about = replace(self.about, **facts)

    def new_tags(self) -> list[str]:
        about = self.about
        facts = {"plan": about.plan, "model": about.model, "error": about.first_error}
        new = {name: fact for name, fact in facts.items() if fact and name not in self._told}
        self._told.update(new)
        return [tag(f"{name}_{fact}") for name, fact in new.items()]

    def save_if_due(self, first_responses: dict[str, bytes]) -> None:
        if self._saved_at is None:
            self.save(first_responses)
        elif self.about.loops >= self._saved_at + SAVE_LOOPS:
            self.save()

    def save(self, map_parts: dict[str, bytes] | None = None) -> None:
        """A folder that cannot be written to is no reason to stop playing."""
        self._saved_at = self.about.loops
        if not (self.archive and self.path):
            return
        try:
            self._match().save(self.path)
            if map_parts and not (path := self.archive.map_path(self.about.map)).exists():
                write_atomically(path, zipped(map_parts))
        except (Mistake, OSError) as error:
            if not self._has_complained:
                logger.warning("the match data is not saved: {}", error)
            self._has_complained = True

    def _match(self) -> Match:
        return self.recorder.match(self.about) if self.recorder else Match(self.about)

    def close(self) -> None:
        self.save()
        if self.replay:
            self._match().save(self.replay)
        if self.archive:
            self.archive.make_room()
