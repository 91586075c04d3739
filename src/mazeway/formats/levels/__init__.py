"""The files of level editors. `tiled` and `ldtk` each read a `Level`, which becomes a maze."""
