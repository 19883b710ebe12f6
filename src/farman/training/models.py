"""From material and a recipe to a finished model: one function for each kind of recipe."""

from dataclasses import replace

from farman.errors import FarmanError
from farman.progress import log, quietly
from farman.runtime.model import Model
from farman.training.assemble import assemble
from farman.training.calibration import HeldOut, calibrate, summarise
from farman.training.fallback import keep_better
from farman.training.held_out import calibrated
from farman.training.linear import train_linear
from farman.training.linear.recipe import LinearRecipe
from farman.training.neural.settings import NeuralOptions, NeuralRecipe
from farman.training.svm import SvmRecipe, train_svm
from farman.training.transfer import Material


def linear_model(material: Material, recipe: LinearRecipe, seed: int) -> Model:
    corpus = material.both
    scorer, calibration, lexicon, held_out = train_linear(corpus, material.word_lists, recipe, seed)
    # Folds of source rows, or of a teacher's labels, would flatter the model.
    if held_out and 0 < (own := len(material.target.rows)) < len(corpus.rows):
        held_out = HeldOut(held_out.scores[:own], held_out.golds[:own], held_out.unseen[:own])
        calibration = calibrate(held_out, calibration, (0.0, calibration.cutoff))
    return assemble(corpus, scorer, scorer, calibration, lexicon, _summary(held_out, material))


def svm_model(material: Material, recipe: SvmRecipe, seed: int, dropped: list[str]) -> Model:
    if not material.target.intents:
        raise FarmanError("The svm model finds only intents, and there are none to learn. Try --model bilstm.")
    scorer, calibration, held_out = train_svm(material.both, recipe, seed, frozenset(dropped))
    model = linear_model(material, LinearRecipe(folds=0), seed)
    slot_scorer = model.slot_scorer if model.labels else scorer
    info = _summary(held_out, material)
    return replace(model, intent_scorer=scorer, slot_scorer=slot_scorer, calibration=calibration, info=info)


def neural_model(material: Material, recipe: NeuralRecipe, seed: int, options: NeuralOptions) -> Model:
    from farman.training.neural.trainer import train_neural

    kept, held_out = material.hold_out(recipe.sampling.held_out, seed)
    neural = train_neural(kept, recipe, seed, options)
    if not (recipe.fallback and material.target.rows):
        return calibrated(neural, held_out)
    fast = linear_model(material.without_source(), LinearRecipe(), seed)
    if not held_out:
        log.warning("No target row could be held out, so fast is kept. Give --dev, or --set fallback=false.")
        return replace(fast, weights=neural.weights)
    with quietly():
        rival = fast if material.dev else linear_model(kept.without_source(), LinearRecipe(folds=0), seed)
    return keep_better(neural, rival, fast, held_out)


def _summary(held_out: HeldOut | None, material: Material) -> dict[str, object]:
    return {"held_out": summarise(held_out, material.target.intents) if held_out else None}
