"""Tokens with offsets, the one normaliser, and typing noise."""
