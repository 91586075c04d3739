"""The playground: a server on loopback, and the one page that it serves.

The page owns the maze and sends it with every request, so the server keeps nothing between them.
"""
