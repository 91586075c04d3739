"""The table of algorithms, the choice among them, and what runs them."""
