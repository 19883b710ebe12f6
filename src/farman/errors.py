"""The one error that a user's mistake raises."""

from importlib.util import find_spec

_EXTRA_MODULES = {
    "onnx": ("onnxruntime", "tokenizers"),
    "neural": ("torch", "transformers", "onnx", "onnxruntime", "gensim"),
    "serve": ("fastapi", "uvicorn", "httptools", "prometheus_client"),
    "ros": ("roslibpy",),
    "cluster": ("distributed",),
}


class FarmanError(Exception):
    """A mistake in what farman was given. The message names the place and the remedy."""


def require_extra(extra: str, purpose: str) -> None:
    """Fail with the install command unless an optional part is installed."""
    if not all(map(find_spec, _EXTRA_MODULES[extra])):
        raise FarmanError(f"{purpose} needs the '{extra}' extra. In farman's folder, run: pip install '.[{extra}]'")
