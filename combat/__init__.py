"""Attack Base: squads, groups, features and the six actions."""
