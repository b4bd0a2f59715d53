"""The AI Arena ladder: the bot's entry point there, its zip, and the site's API."""
