"""Facts about units and abilities at the 5.0.14 balance, shared by the bot and the engine."""
