"""The environments that run.py sets up. Only the standard library may be used here."""
