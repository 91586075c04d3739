"""The tests. Being a package keeps another project's stray `tests` from standing in for them."""
