"""Checks against live R."""
