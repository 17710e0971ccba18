"""What every stability analysis shares: running the fits, and scoring them."""
