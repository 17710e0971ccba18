"""Speed, as ratios against R or the fastest Python peer in the same run."""
