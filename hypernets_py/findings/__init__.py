"""Whether clusters are real: null models, separation and the choice of clusters."""
