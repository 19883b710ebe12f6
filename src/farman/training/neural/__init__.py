"""The neural models. All PyTorch code lives here; `settings` alone imports without it."""
