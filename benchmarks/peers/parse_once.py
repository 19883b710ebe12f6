"""Load a model in a new process and time it on texts that it has not seen.

python parse_once.py farman|spacy MODEL TEXTS one|batch|first; prints the CPU seconds for one text, and the parses.
"""

import json
import statistics
import sys
import time
from pathlib import Path

library, model, texts_file, mode = sys.argv[1:]
texts = Path(texts_file).read_text("utf-8").splitlines()

if library == "farman":
    import farman

    parser = farman.load(model)
    parse, parse_batch = parser.parse, parser.parse_batch

    def reading(parse):
        return parse.ranking[0].intent, [(slot.start, slot.end, slot.label) for slot in parse.slots]
else:
    import spacy

    parse = spacy.load(model)
    parse_batch = parse.pipe

    def reading(doc):
        return max(doc.cats, key=doc.cats.get), [(one.start_char, one.end_char, one.label_) for one in doc.ents]


def timed(call, argument):
    began = time.process_time()
    result = call(argument)
    return time.process_time() - began, result


if mode == "batch":
    seconds, parses = timed(lambda texts: list(parse_batch(texts)), texts)
    print(json.dumps([seconds / len(texts), list(map(reading, parses))]))
else:
    print(
        json.dumps([statistics.median(timed(parse, text)[0] for text in texts[: 1 if mode == "first" else None]), []])
    )
