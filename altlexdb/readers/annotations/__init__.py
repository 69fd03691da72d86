"""Annotation files and the exports of annotation tools, as records."""
