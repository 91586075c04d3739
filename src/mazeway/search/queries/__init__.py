"""The options of a query: its ends, obstacles, waypoints and turns."""
