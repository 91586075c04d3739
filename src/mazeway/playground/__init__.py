"""The playground: a local web server, and the one page that it serves.

The page holds the maze and sends it with every request, so the server keeps no state.
"""
