"""Speed and memory, each beside its target and a peer or baseline measured in the same run."""
