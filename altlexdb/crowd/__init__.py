"""Crowd annotations: storing them, and inferring consensus."""
