"""One module for each `truecast` command, with `configure(parser)` and `run(options)`."""
