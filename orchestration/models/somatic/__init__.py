"""From curated candidates to somatic calls: training, the starter model and `classify`."""
