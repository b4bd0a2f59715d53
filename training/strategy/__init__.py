"""The second paper: a state's value, and a network that imitates a look-ahead over strategic choices."""
