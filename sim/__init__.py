"""The practice engine: state, rules, protocol and computer opponents."""
