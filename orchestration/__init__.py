"""The command line and the pipeline: the only code that uses the network or writes the warehouse."""
