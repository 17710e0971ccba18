"""What the declaration of an analysis is made of."""
