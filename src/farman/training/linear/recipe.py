"""The settings of the `fast` model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LinearRecipe:
    copies: int = 8  # augmented copies of each row; large data gets fewer
    swap_rate: float = 0.3
    typo_rate: float = 0.2
    folds: int = 3
    intent_epochs: int = 2
    intent_rate: float = 0.1
    slot_epochs: int = 2
    slot_rate: float = 0.1
    dropout: float = 0.2
