"""The subcommands of `driftlab`."""
