"""Training and parsing speed on one core, against the Persian paper's recipe in plain transformers and PyTorch.

The baseline pads to 50, updates every weight and parses eagerly. Both sides train on batches of 32, since a batch of
the paper's 128 takes minutes. Weights do not change speed, so the parsers are trained for one update.
"""

import statistics
import time
from dataclasses import replace
from random import Random

import torch
import transformers
from public_data import data_folder, print_header, print_row

import farman
from farman.languages import load_language
from farman.text.tokens import Tokenizer
from farman.training.corpus import Corpus
from farman.training.neural.crf import crf_loss
from farman.training.neural.loop import Stage, Trainer
from farman.training.neural.network import Names, Network
from farman.training.neural.settings import ENCODERS
from farman.training.recipes import RECIPES

DATA = data_folder()
BATCH, PADDED, TRAINED_ROWS, PARSED_ROWS = 32, 50, 384, 60


class Baseline(torch.nn.Module):
    def __init__(self, corpus):
        super().__init__()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODERS["mbert"])
        self.bert = transformers.AutoModel.from_pretrained(ENCODERS["mbert"])
        self.intents = torch.nn.Linear(768, len(corpus.intents))
        self.tags = torch.nn.Linear(768, corpus.tag_count)
        self.transitions = torch.nn.Parameter(torch.zeros(corpus.tag_count + 1, corpus.tag_count + 1))
        self.optimiser = torch.optim.Adam(self.parameters(), 5e-5)

    def forward(self, texts):
        inputs = self.tokenizer(texts, padding="max_length", max_length=PADDED, truncation=True, return_tensors="pt")
        output = self.bert(**inputs)
        return self.intents(output.pooler_output), self.tags(output.last_hidden_state), inputs["attention_mask"].bool()

    def update(self, rows):
        intents, tags, mask = self.train()([row.tokens.text for row in rows])
        golds = torch.tensor([[0, *row.tags, *[0] * PADDED][:PADDED] for row in rows])
        loss = torch.nn.functional.cross_entropy(intents, torch.tensor([row.intent for row in rows]))
        (0.5 * loss + 0.5 * crf_loss(tags, golds, mask, self.transitions).mean()).backward()
        self.optimiser.step()
        self.optimiser.zero_grad()

    @torch.no_grad()
    def parse(self, text):
        intents, tags, _ = self.eval()([text])
        return intents.argmax(1), tags.argmax(2)


def seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def main():
    torch.set_num_threads(1)
    data = farman.read(DATA / "massive-10/fa-IR.jsonl")
    corpus = Corpus.prepare(data, Tokenizer(load_language("fa")))
    rows = Random(0).sample(corpus.rows, TRAINED_ROWS)

    baseline = Baseline(corpus)
    baseline.update(rows[:1])  # allocates the optimiser's state
    plain_rate = BATCH / seconds(baseline.update, rows[:BATCH])
    baseline.optimiser = None
    recipe = RECIPES["bert-crf"]
    network = Network(recipe.architecture, Names(corpus.intents, [label.name for label in corpus.labels], [], [], []))
    trainer = Trainer(network, replace(recipe.schedule, epochs=1, min_updates=0, batch_size=BATCH))
    rate = len(rows) / seconds(trainer.fit, [Stage("the sample", len(rows), lambda _: rows)])
    del network, trainer
    print_header("what", "farman", "baseline", "ratio")
    print_row("mBERT training, utterances a second", f"{rate:.2f}", f"{plain_rate:.2f}", f"{rate / plain_rate:.1f}")

    once = {"max_updates": 1, "batch_size": 1, "held_out": 0, "fallback": False}
    parsers = {
        "`bert-crf`, mBERT": farman.train(data, model="bert-crf", **once),
        "`bert-crf`, minilm": farman.train(data, model="bert-crf", encoder="minilm", **once),
        "`accurate`, minilm": farman.train(data, model="accurate", **once),
        "baseline": baseline,
    }
    texts = [row.tokens.text for row in rows[:PARSED_ROWS]]
    times = {name: [] for name in parsers}
    for start in range(0, len(texts), 10):  # by turns, so that a busy machine slows all alike
        for name, parser in parsers.items():
            parser.parse("گرم")
            times[name] += [1000 * seconds(parser.parse, text) for text in texts[start : start + 10]]
    plain = statistics.median(times.pop("baseline"))
    for name, own in times.items():
        median = statistics.median(own)
        print_row(f"{name}: one parse, median ms", f"{median:.1f}", f"{plain:.0f}", f"{plain / median:.1f}")


if __name__ == "__main__":
    main()
