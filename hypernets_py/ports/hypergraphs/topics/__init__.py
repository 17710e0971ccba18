"""The verbs around a clustering: naming, judging and extending topics, and cleaning text."""
