"""The training of the network that reads pictures of mazes. See README.md in this folder."""
