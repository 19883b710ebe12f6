"""Training a neural model from start to end: build the network, fit it and export it."""

import hashlib
from dataclasses import replace
from typing import cast

import numpy as np
import torch

from farman.errors import FarmanError
from farman.metrics import score
from farman.progress import log
from farman.runtime.model import Model
from farman.runtime.onnx_inputs import embedded_as
from farman.runtime.scorer import Floats, Scorer
from farman.training.assemble import assemble
from farman.training.corpus import Corpus
from farman.training.held_out import PRIOR, ZERO_SHOT_PRIOR, outcomes
from farman.training.neural.export import TorchScorer, export
from farman.training.neural.loop import Trainer
from farman.training.neural.network import Names, Network
from farman.training.neural.settings import NeuralOptions, NeuralRecipe
from farman.training.neural.stages import stages
from farman.training.neural.vectors import read_vectors
from farman.training.neural.weights import KeptWeights
from farman.training.transfer import Material
from farman.training.word_lists import build_lexicon, listed_values


def train_neural(material: Material, recipe: NeuralRecipe, seed: int, options: NeuralOptions) -> Model:
    """The model is not calibrated yet. Where there are dev rows, it is that of their best epoch."""
    schedule = recipe.schedule
    if not (material.target.intents and material.target.labels):
        schedule = replace(schedule, intent_weight=float(bool(material.target.intents)))
    listed = listed_values(material.word_lists, material.target)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = _build(material.both, recipe, options)
        draft = _draft(material, _as_scorer(network), listed, options.earlier)

        def judge() -> float:
            scorer = _as_scorer(network)
            return score(outcomes(replace(draft, intent_scorer=scorer, slot_scorer=scorer), material.dev)).exact_match

        run = _fingerprint(material, network, recipe, seed) if options.checkpoint else ""
        trainer = Trainer(network, schedule, seed, judge if material.dev else None, options.checkpoint, run)
        trainer.fit(stages(material, recipe, listed))
    log.info("Exporting to ONNX.")
    scorer = export(network)
    model = replace(draft, intent_scorer=scorer, slot_scorer=scorer)
    if options.keep_weights:
        model.weights = KeptWeights.of(network).store()
    return model


def _as_scorer(network: Network) -> Scorer:
    return cast(Scorer, TorchScorer(network))  # it scores like any other, and is never stored


def _build(corpus: Corpus, recipe: NeuralRecipe, options: NeuralOptions) -> Network:
    architecture = recipe.architecture
    kept = KeptWeights.restore(options.earlier.weights) if options.earlier and options.earlier.weights else None
    keys = {key for row in corpus.rows for key in row.tokens.keys}.difference(options.dropped)
    vocabulary = set(kept.names.vocabulary if kept else ())
    if architecture.embedding:
        vocabulary.update(name for key in keys for name in embedded_as(key, architecture.embedding))
    vectors = kept.vectors if kept else {}
    if options.vectors:
        if architecture.embedding != "words" or (kept and not vectors):
            raise FarmanError("--vectors is for the recurrent models, such as bilstm, from their first stage on.")
        vectors |= read_vectors(options.vectors, keys, corpus.tokenizer.key)
        covered = len(keys & vectors.keys())
        log.info(f"The vectors cover {covered:,} of {len(keys):,} training words ({covered / max(len(keys), 1):.1%}).")
    labels = [f"{name}:{role}" if role else name for name, role in corpus.labels]
    extra_words = [word for word in vectors if word not in vocabulary]
    names = Names(corpus.intents, labels, sorted(vocabulary), extra_words, list(options.dropped))
    network = Network(architecture, names, _table(vectors, names) if vectors else None)
    shares = torch.from_numpy(_tag_shares(corpus) * architecture.linked_tags)
    network.intent_tags.data = shares.clone()
    if kept:
        kept.copy_to(network)
        network.intent_tags.data.clamp_(min=shares)  # a label that is new to an intent starts afresh
    return network


def _table(vectors: dict[str, Floats], names: Names) -> torch.Tensor:
    if len(sizes := set(map(len, vectors.values()))) > 1:
        raise FarmanError("These vectors are of another size than the earlier model's. Give vectors of its size.")
    zeros = np.zeros(sizes.pop(), np.float32)
    return torch.from_numpy(
        np.stack([zeros, *(vectors.get(word, zeros) for word in names.vocabulary + names.vector_words)])
    )


def _tag_shares(corpus: Corpus) -> Floats:
    """(intents, tags): the log of each tag's share of each intent's tokens. Starting there saves many updates."""
    counts = np.full((len(corpus.intents) or 1, corpus.tag_count), 0.1, np.float32)
    for row in corpus.rows:
        np.add.at(counts[row.intent], row.tags, 1)
    return np.log(counts / counts.sum(1, keepdims=True))


def _draft(material: Material, scorer: Scorer, listed: dict[str, list[str]], earlier: Model | None) -> Model:
    """Span edges and values follow the target language's ways. What is known comes from every side."""
    both = material.both
    lexicon = build_lexicon(material.word_lists, both, listed)
    known = {key for row in both.rows for key in row.tokens.keys}
    labels_by_intent = both.labels_by_intent()
    if earlier:
        known.update(earlier.known_words)
        theirs = dict(zip(earlier.intents or [""], earlier.labels_by_intent, strict=True))
        for intent, own in zip(both.intents or [""], labels_by_intent, strict=True):
            taken = {earlier.labels[label] for label in theirs.get(intent, [])}
            own[:] = [number for number, label in enumerate(both.labels) if number in own or label in taken]
    model = assemble(material.nearest, scorer, scorer, PRIOR if material.target.rows else ZERO_SHOT_PRIOR, lexicon, {})
    return replace(model, known_words=sorted(known), labels_by_intent=labels_by_intent)


def _fingerprint(material: Material, network: Network, recipe: NeuralRecipe, seed: int) -> str:
    """Covers the starting weights too, and so the encoder, the vectors and any earlier model."""
    digest = hashlib.sha256(ascii((recipe, seed, network.names, material.scenario, material.dev)).encode())
    digest.update(ascii((material.target.rows, material.source.rows, material.word_lists.lookups)).encode())
    for weight in network.parameters():
        digest.update(weight.detach().contiguous().numpy().data)
    return digest.hexdigest()
