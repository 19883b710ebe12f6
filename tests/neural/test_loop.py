import logging
from random import Random

import pytest
import torch

from farman import FarmanError
from farman.languages import Language
from farman.runtime.onnx_inputs import InputReader
from farman.text.tokens import Tokenizer
from farman.training.corpus import Corpus
from farman.training.neural.batches import bucketed, length
from farman.training.neural.loop import Plan, Stage, Trainer
from farman.training.neural.network import Names, Network
from farman.training.neural.settings import Architecture, Schedule
from farman.training.recipes import RECIPES, find_recipe


@pytest.fixture(scope="module")
def corpus(spanish):
    return Corpus.prepare(spanish, Tokenizer(Language()))


def network(corpus, **parts):
    torch.manual_seed(0)
    words = sorted({key for row in corpus.rows for key in row.tokens.keys})
    names = Names(corpus.intents, [label.name for label in corpus.labels], words, [], [])
    return Network(Architecture(embedding="words", embedding_size=8, rnn="gru", units=8, crf=True, **parts), names)


def same_weights(one, other):
    return all(map(torch.equal, one.parameters(), other.parameters()))


@pytest.mark.parametrize("stop_at", [2, 3, 4])
def test_a_resumed_run_ends_as_an_unbroken_one(stop_at, corpus, tmp_path):
    draws = []

    def fit(checkpoint, stop_at=None):
        def draw(random):
            if len(draws) == stop_at:
                raise KeyboardInterrupt
            draws.append(random)
            return corpus.rows

        trained, stages = network(corpus), [Stage(name, len(corpus.rows), draw) for name in "ab"]
        Trainer(trained, Schedule(epochs=3, batch_size=16), checkpoint=checkpoint, run="one").fit(stages)
        return trained

    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "checkpoint", stop_at)
    resumed = fit(tmp_path / "checkpoint")
    assert len(draws) == 6
    assert same_weights(resumed, fit(None))


def test_a_checkpoint_of_another_run_or_a_damaged_one_is_not_resumed(train, spanish, tmp_path, caplog):
    checkpoint = tmp_path / "checkpoint"
    caplog.set_level(logging.INFO, "farman")
    for rows, expected in [(spanish, "Epoch 1"), (spanish, "Resuming"), (spanish[1:], "other data or settings")]:
        caplog.clear()
        train(rows, "bigru", epochs=1, checkpoint=checkpoint)
        assert expected in caplog.text
    checkpoint.write_bytes(checkpoint.read_bytes()[:100])
    train(spanish, "bigru", epochs=1, checkpoint=checkpoint)
    assert "cannot read this checkpoint" in caplog.text


def test_the_best_epoch_is_kept(corpus):
    trained, scores, snapshots = network(corpus), iter([0.2, 0.9, 0.5]), []

    def judge():
        snapshots.append(trained.intent_head.weight.detach().clone())
        return next(scores)

    Trainer(trained, Schedule(epochs=3), judge=judge).fit([Stage("a", len(corpus.rows), lambda _: corpus.rows)])
    assert [torch.equal(trained.intent_head.weight, one) for one in snapshots] == [False, True, False]


def test_one_seed_gives_one_model(train, spanish, spanish_test):
    first, again, other = (train(spanish, "bigru", epochs=1, seed=seed, dev=spanish_test) for seed in (1, 1, 2))
    assert first.model.intent_scorer.graph == again.model.intent_scorer.graph != other.model.intent_scorer.graph
    assert first.info["held_out"]["rows"] == len(spanish_test)


def test_frozen_parts_do_not_change(corpus, encoder):
    trained, fresh = (network(corpus, encoder=str(encoder)) for _ in range(2))
    Trainer(trained, Schedule(epochs=1, frozen_layers=1)).fit([Stage("a", len(corpus.rows), lambda _: corpus.rows)])
    ours, theirs = trained.transformer.model, fresh.transformer.model
    assert same_weights(ours.embeddings, theirs.embeddings)
    assert list(map(same_weights, ours.encoder.layer, theirs.encoder.layer)) == [True, False]


def test_batches_hold_each_row_once_with_little_padding(corpus):
    batches = bucketed(corpus.rows * 4, InputReader(None, "first", "words", [], 128), 8, Random(0))
    lengths = [[length(one.window) for one in batch] for batch in batches]
    assert sorted(one for batch in lengths for one in batch) == sorted(len(row.tags) for row in corpus.rows * 4)
    assert sum(max(batch) * len(batch) for batch in lengths) < 1.05 * sum(map(sum, lengths))


@pytest.mark.parametrize("rows", [3, 400, 5_000, 1_000_000])
def test_accurate_neither_undertrains_nor_takes_hours(rows):
    schedule = RECIPES["accurate"].schedule
    plan = Plan.of(rows, schedule)
    updates = plan.epochs * min(plan.updates, -(-rows * plan.passes // plan.batch_size))
    assert min(0.6 * schedule.min_updates, 30 * rows) <= updates <= schedule.max_updates


def test_a_large_set_gets_the_papers_schedule():
    assert Plan.of(4478, RECIPES["bert-crf"].schedule)[:3] == (20, 128, 1)
    assert Plan.of(400, find_recipe("bert-crf", {"epochs": 20}).schedule)[:3] == (20, 128, 1)


@pytest.mark.parametrize(
    "settings",
    [
        {"epochs": 0},
        {"epochs": 1.5},
        {"dropout": 1},
        {"learning_rate": "high"},
        {"rnn": "rnn"},
        {"crf": 2},
        {"rnn": None},
    ],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(FarmanError, match=next(iter(settings))):
        find_recipe("bilstm", settings)
