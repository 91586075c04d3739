"""Mazes and routes as text, pictures, animations and tables."""
