"""Variables that are worked out from many genes or calls: scores of gene sets, and mutational signatures."""
