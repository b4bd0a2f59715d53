"""The practice engine's figures beside the real game's."""
