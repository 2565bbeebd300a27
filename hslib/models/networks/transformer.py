"""A pretrained encoder with a two-class head, arranged to skip work that changes nothing."""

from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hslib.features import pretrained

BERT_LAYOUTS = ("bert", "roberta", "xlm-roberta", "camembert")


class TransformerClassifier(nn.Module):
    """Maps lists of token ids to logits, exactly as transformers' own classifier does."""

    def __init__(self, folder: Path, trained_tokens: Iterable[int]) -> None:
        super().__init__()
        self.model = pretrained.load(
            "AutoModelForSequenceClassification",
            folder,
            num_labels=2,
            dtype=torch.float32,
            ignore_mismatched_sizes=True,  # a checkpoint may bring a head of another size
        )
        self.tokens = _RowsInUse(self.model.get_input_embeddings(), trained_tokens)

    def forward(self, posts: list[list[int]]) -> Tensor:
        device = self.model.device
        ids = nn.utils.rnn.pad_sequence([torch.tensor(post) for post in posts], batch_first=True)
        lengths = torch.tensor([len(post) for post in posts])
        mask = (torch.arange(ids.shape[1]) < lengths[:, None]).to(device)
        vectors = self.tokens(ids.to(device))
        # A GPU does better on one padded batch than on many small unpadded pieces.
        if device.type != "cpu" or not self.is_bert_like:
            return self.model(inputs_embeds=vectors, attention_mask=mask.long()).logits
        base = self.model.base_model
        states = base.embeddings(inputs_embeds=vectors)[mask]
        return self.head(_first_positions(base.encoder.layer, states, lengths.tolist()))

    @property
    def is_bert_like(self) -> bool:
        return self.model.config.model_type in BERT_LAYOUTS

    def head(self, first: Tensor) -> Tensor:
        """From the last states at the first position to the logits."""
        if (pooler := self.model.base_model.pooler) is not None:
            first = self.model.dropout(pooler(first))
        return self.model.classifier(first)

    @torch.no_grad()
    def hate_probability(self, first: np.ndarray) -> np.ndarray:
        return self.eval().head(torch.from_numpy(first)[:, None]).softmax(dim=1)[:, 1].numpy()

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """Write an ordinary transformers checkpoint."""
        self.tokens.table.weight[self.tokens.ids] = self.tokens.rows
        self.model.save_pretrained(folder)


class _RowsInUse(nn.Module):
    """Train only the token vectors that training sees.

    The others, half of mBERT's weights, never get a gradient, so Adam would not move them.
    """

    ids: Tensor
    slots: Tensor

    def __init__(self, table: nn.Embedding, tokens: Iterable[int]) -> None:
        super().__init__()
        ids = torch.tensor(sorted({0, *tokens}))
        slots = torch.full((table.num_embeddings,), -1)
        slots[ids] = torch.arange(len(ids))
        self.register_buffer("ids", ids)
        self.register_buffer("slots", slots)
        self.table = table.requires_grad_(False)
        self.rows = nn.Parameter(table.weight[ids].clone())

    def forward(self, ids: Tensor) -> Tensor:
        slots = self.slots[ids]
        trained = nn.functional.embedding(slots.clamp(min=0), self.rows)
        return torch.where(slots[..., None] >= 0, trained, self.table(ids))


def _first_positions(layers: Any, states: Tensor, lengths: list[int]) -> Tensor:
    """Run BERT's layers on posts laid end to end, and the last layer on first positions only."""

    def by_post(packed: Tensor, heads: int, counts: list[int]) -> tuple[Tensor, ...]:
        return packed.view(1, len(packed), heads, -1).transpose(1, 2).split(counts, dim=2)

    for layer in layers:
        attention = layer.attention.self
        heads, asking = attention.num_attention_heads, lengths
        keys = by_post(attention.key(states), heads, lengths)
        values = by_post(attention.value(states), heads, lengths)
        if layer is layers[-1]:
            states, asking = states[[0, *accumulate(lengths[:-1])]], [1] * len(lengths)
        queries = by_post(attention.query(states), heads, asking)
        dropout = attention.dropout.p if layer.training else 0.0
        contexts = [
            nn.functional.scaled_dot_product_attention(*post, dropout_p=dropout).transpose(1, 2)
            for post in zip(queries, keys, values, strict=True)
        ]
        states = layer.attention.output(torch.cat(contexts, dim=1).view(states.shape), states)
        states = layer.output(layer.intermediate(states), states)
    return states[:, None]
