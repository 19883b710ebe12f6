"""A tiny encoder built from a config, and a tiny model-written corpus in two languages."""

from itertools import product
from string import ascii_lowercase, digits

from farman.data.markup import parse_markup
from farman.schema import Dataset, Example

SPANISH = {
    "forward": (["avanza [{}](distance)", "ve hacia delante [{}](distance) por favor"], "metros"),
    "backward": (["retrocede [{}](distance)", "robot ve hacia atras [{}](distance)"], "metros"),
    "turn": (["gira [{}](angle) a la [derecha](turn)", "da un giro de [{}](angle) a la [izquierda](turn)"], "grados"),
}
ENGLISH = {
    "forward": (["go ahead [{}](distance)", "please advance [{}](distance)"], "meters"),
    "backward": (["go back [{}](distance)", "reverse [{}](distance) now"], "meters"),
    "turn": (["turn [{}](angle) to the [right](turn)", "rotate [left](turn) by [{}](angle)"], "degrees"),
    "wait": (["wait for [{}](time)", "pause [{}](time)"], "seconds"),
}


def corpus(templates, amounts):
    rows = []
    for (intent, (sentences, unit)), amount in product(templates.items(), amounts):
        for sentence in sentences:
            marked = parse_markup(sentence.format(f"{amount} {unit}"))
            rows.append(Example(marked.text, intent, marked.slots))
    return Dataset(rows)


def save_encoder(folder, size=32):
    """A two-layer BERT with random weights, whose pieces are letters and a few words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [*ascii_lowercase, *digits]
    words = ["metro", "grado", "avanza", "retro", "gira", "hacia", "turn", "meter", "degree", "second", "derecha"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters), *words]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=size,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=size,
        initializer_range=0.2,
        max_position_embeddings=48,
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    return folder
