"""Grading by an evaluator and an adversary. Start reading at hearing.py."""
