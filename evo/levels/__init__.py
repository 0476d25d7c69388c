"""Playtesting levels, evolving them, and fitting them to a player."""
