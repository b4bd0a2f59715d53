"""The BotAI subclass, its strategy manager and its connection to a game."""
