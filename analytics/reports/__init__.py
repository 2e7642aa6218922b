"""Reports: one model of a document, with a writer for each format. None needs the network."""
