"""The compiled loops: arrays in, arrays out; no files, messages or checks."""
