"""Crowd campaigns: defining them, serving them to workers, and grading what comes back."""
