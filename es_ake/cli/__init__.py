"""The command line. Its modules import the engine and the cluster client only inside commands, to start fast."""
