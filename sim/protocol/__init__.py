"""The game's raw protocol, served from the practice engine."""
