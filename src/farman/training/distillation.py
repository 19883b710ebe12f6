"""A teacher labels raw sentences, so that a `fast` student can learn what it knows."""

from collections.abc import Sequence

from farman.errors import FarmanError
from farman.progress import log, track
from farman.runtime.parser import Parser
from farman.schema import MAX_UTTERANCE_CHARS, Example, Span

_BATCH_SIZE = 128


def label_lines(teacher: Parser, lines: Sequence[str], labelled: Sequence[Example], task: str) -> list[Example]:
    """An example for each line that the teacher answers, unless it repeats another line or a `labelled` row."""
    intents = {example.intent for example in labelled if example.intent}
    if task != "slots" and intents and intents.isdisjoint(teacher.intents):
        raise FarmanError("The teacher knows none of the data's intents. Give one that was trained on the same ones.")
    if task != "intent" and not teacher.labels and any(example.slots for example in labelled):
        raise FarmanError("The teacher finds no slots, and the data has some. Give another teacher, or --task intent.")
    known = {(), *(tuple(teacher.tokenize(example.text).keys) for example in labelled)}
    distinct = {tuple(teacher.tokenize(line).keys): line for line in lines if len(line) <= MAX_UTTERANCE_CHARS}
    texts = [line for keys, line in distinct.items() if keys not in known]
    examples = [
        Example(parse.text, parse.intent, tuple(Span(one.start, one.end, one.label, one.role) for one in parse.slots))
        for start in track(range(0, len(texts), _BATCH_SIZE), "Labelling")
        for parse in teacher.parse_batch(texts[start : start + _BATCH_SIZE])
        if parse.intent or not teacher.intents
    ]
    report = (
        f"The teacher labelled {len(examples):,} of {len(lines):,} lines. It abstained on "
        f"{len(texts) - len(examples):,}, and {len(lines) - len(texts):,} are repeats, too long or hold no word."
    )
    if not examples:
        raise FarmanError(f"{report} Give --unlabelled new sentences of the data's language and subject.")
    log.info(report)
    return examples
