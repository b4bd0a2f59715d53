"""The engine's per-loop rules, compiled with Numba."""
