"""Recognising the walls and the ends in a text, an array or a picture."""
