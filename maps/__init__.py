"""Terrain, map files, strategic points and our own practice maps."""
