"""The node and arc structs of `network.py`."""

cdef struct Node:
    double distance
    int back  # the hop to the node before
    int first_arc

ctypedef Node* Nodes

cdef struct TileArc:
    double cost
    int hop, next_arc

ctypedef TileArc* TileArcs
