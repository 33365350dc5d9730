"""Grading methods that other packages register."""
