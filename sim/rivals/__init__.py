"""Other people's bots as opponents, each in a process of its own."""
