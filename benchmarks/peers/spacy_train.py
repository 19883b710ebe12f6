"""Train spaCy's text classifier and entity recogniser, with its CPU defaults. It runs in spaCy's own environment.

python spacy_train.py LANGUAGE ROWS.jsonl MODEL_FOLDER EPOCHS; prints the CPU seconds that training took.
"""

import json
import random
import sys
import time
from pathlib import Path

import spacy
from spacy.training import Example
from spacy.util import filter_spans, fix_random_seed, minibatch

language, rows_file, model_folder, epochs = sys.argv[1:]
rows = [json.loads(line) for line in Path(rows_file).read_bytes().splitlines()]
intents = sorted({row["intent"] for row in rows})

began = time.process_time()
fix_random_seed(0)
nlp = spacy.blank(language)
for component in ("textcat", "ner"):
    nlp.add_pipe(component)
examples = []
for row in rows:
    gold = nlp.make_doc(row["text"])
    gold.cats = dict.fromkeys(intents, 0.0) | {row["intent"]: 1.0}
    found = (gold.char_span(one["start"], one["end"], one["label"], alignment_mode="expand") for one in row["slots"])
    gold.ents = filter_spans(filter(None, found))
    examples.append(Example(nlp.make_doc(row["text"]), gold))
optimiser = nlp.initialize(lambda: examples)
for _ in range(int(epochs)):
    random.shuffle(examples)
    for batch in minibatch(examples, 16):
        nlp.update(batch, sgd=optimiser, drop=0.1)
print(time.process_time() - began)
nlp.to_disk(model_folder)
