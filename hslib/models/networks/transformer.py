"""A pretrained encoder with a two-class head, arranged to skip work that changes nothing."""

from collections.abc import Iterable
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
        if not self.is_bert_like:
            return self.model(inputs_embeds=vectors, attention_mask=mask.long()).logits
        base = self.model.base_model
        first = _first_positions(base.encoder.layer, base.embeddings(inputs_embeds=vectors), mask)
        return self.head(first)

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


def _first_positions(layers: Any, embedded: Tensor, mask: Tensor) -> Tensor:
    """Run BERT's layers on real tokens only, and the last layer on first positions only."""
    n_posts, width = mask.shape
    real = mask.flatten().nonzero()[:, 0]
    states = embedded.flatten(0, 1)[real]

    def padded(packed: Tensor, heads: int) -> Tensor:
        grid = packed.new_zeros(n_posts * width, packed.shape[1]).index_copy_(0, real, packed)
        return grid.view(n_posts, width, heads, -1).transpose(1, 2)

    for layer in layers:
        attention = layer.attention.self
        heads = attention.num_attention_heads
        keys, values = padded(attention.key(states), heads), padded(attention.value(states), heads)
        is_last = layer is layers[-1]
        if is_last:
            states = states[real % width == 0]
            queries = attention.query(states).view(n_posts, heads, 1, -1)
        else:
            queries = padded(attention.query(states), heads)
        dropout = attention.dropout.p if layer.training else 0.0
        context = nn.functional.scaled_dot_product_attention(
            queries, keys, values, mask[:, None, None, :], dropout
        )
        context = context.transpose(1, 2).reshape(-1, states.shape[1])
        states = layer.attention.output(
            context if is_last else context.index_select(0, real), states
        )
        states = layer.output(layer.intermediate(states), states)
    return states[:, None]
