"""R's cluster package."""
