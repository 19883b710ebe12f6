"""The settings of the `fast` model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LinearRecipe:
    copies: int = 6  # augmented copies of each row; large data gets fewer
    swap_rate: float = 0.3  # the share of a copy's slots that take another value
    typo_rate: float = 0.2  # the share of a copy's words that get a typing error
    folds: int = 3  # for calibration; 0 skips it
    intent_epochs: int = 2
    intent_rate: float = 0.15
    slot_epochs: int = 2
    slot_rate: float = 0.3
