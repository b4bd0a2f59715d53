"""The Q-model: its file, NumPy inference and the shipped weights."""
