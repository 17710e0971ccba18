"""What the ports need from R itself: its generator, text rules and classic clusterings."""
