"""MiniLM's vocabulary, with tokens for emoji and for the markers around names."""

import json

import torch
from tokenizers import Tokenizer
from torch import nn

from hubbub.models.mentions import MARKERS
from recipes.emoji import GLOSSES

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WINDOW = 256


def original_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(PRETRAINED)
    tokenizer.no_padding()
    tokenizer.enable_truncation(WINDOW)
    return tokenizer


def build_tokenizer() -> Tokenizer:
    spec = json.loads(original_tokenizer().to_str())
    # An unknown emoji would turn the word that it touches into one unknown token.
    symbols = {"type": "Split", "pattern": {"Regex": r"\p{So}"}, "behavior": "Isolated"}
    steps = [spec["pre_tokenizer"], symbols | {"invert": False}]
    spec["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    spec["added_tokens"] = []  # A post that says "[SEP]" is only text.
    vocabulary = spec["model"]["vocab"]
    for token in [*GLOSSES, *MARKERS]:
        vocabulary.setdefault(token, len(vocabulary))
    return Tokenizer.from_str(json.dumps(spec))


@torch.no_grad()
def extend_embeddings(encoder: nn.Module, tokenizer: Tokenizer) -> None:
    """Start each new token from the words that say the same."""
    encoder.resize_token_embeddings(tokenizer.get_vocab_size(), mean_resizing=False)
    table = encoder.embeddings.word_embeddings.weight
    for token, gloss in (GLOSSES | dict(zip(MARKERS, "{}xy", strict=True))).items():
        words = table[tokenizer.encode(gloss, add_special_tokens=False).ids]
        table[tokenizer.token_to_id(token)] = words.sum(0) / len(words) ** 0.5
