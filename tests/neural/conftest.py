import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import farman

tiny = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("tiny.py"))))
ENCODER_MODELS = ("bert", "bert-crf", "accurate")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    pytest.importorskip("torch").set_num_threads(1)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def spanish():
    return tiny.corpus(tiny.SPANISH, ["dos", "tres", "diez", "5", "12", "treinta y dos", "cien", "90"])


@pytest.fixture(scope="session")
def spanish_test():
    return tiny.corpus(tiny.SPANISH, ["2", "treinta"])


@pytest.fixture(scope="session")
def english():
    return tiny.corpus(tiny.ENGLISH, ["two", "ten", "5", "12", "thirty one", "90"])


@pytest.fixture(scope="session")
def train(encoder):
    """`farman.train`, with the tiny encoder and a schedule that suits it."""

    def run(data=(), model="bert-crf", **options):
        quick = {"epochs": 12, "batch_size": 8, "language": "es"}
        if model in ENCODER_MODELS:
            quick |= {"encoder": encoder, "learning_rate": 5e-3, "head_learning_rate": 1e-2, "frozen_layers": 0}
        if model == "accurate":
            quick |= {"units": 16, "embedding_size": 16}
        elif model not in ENCODER_MODELS:
            quick |= {"units": 16, "embedding_size": 16, "learning_rate": 2e-2}
        return farman.train(data, model=model, **quick | options)

    return run


@pytest.fixture
def networks(monkeypatch):
    """The PyTorch networks that training exports, in order."""
    from farman.training.neural import trainer

    seen, export = [], trainer.export
    monkeypatch.setattr(trainer, "export", lambda network: seen.append(network) or export(network))
    return seen
