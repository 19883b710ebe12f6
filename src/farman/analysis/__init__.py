"""What a model and its data are worth: scores, folds, suspect labels, suggestions, reports and experiment grids."""
