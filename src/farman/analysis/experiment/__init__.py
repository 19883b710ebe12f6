"""Experiment grids: many training runs from one TOML file, with their records, tables and plots."""
