"""The planner: which kernel answers a query.

`features` describes a maze, `table` lists the ways to answer, `plans` picks among them, and
`planner` runs what was picked.
"""
