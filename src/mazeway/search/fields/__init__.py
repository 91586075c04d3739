"""Distance fields, and what is computed from them."""
