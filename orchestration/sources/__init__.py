"""The places that studies come from, each in a folder with its settings, reader and command."""
