"""Routes at any angle: exact among walls, and by fast marching over any other ground."""
