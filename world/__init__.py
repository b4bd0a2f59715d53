"""What the bot knows and says: frames as arrays, memory of the enemy, orders."""
