"""The `fast` model: a linear intent classifier, and a CRF that knows the intent."""

from farman.training.linear.trainer import held_out_intents as held_out_intents
from farman.training.linear.trainer import train_linear as train_linear
