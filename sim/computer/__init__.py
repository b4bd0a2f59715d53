"""The engine's computer opponents."""
