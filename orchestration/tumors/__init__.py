"""From curated candidates to somatic calls: copy-number features, the starter model and `classify`."""
