"""Labelled data: reading, writing, splitting, augmenting and checking it."""
