"""The two networks that train on fixed vectors."""

import numpy as np
import torch
from torch import Tensor, nn

FILTERS = 100
WIDTHS = (2, 3, 4)
POOL = 4


class CnnGru(nn.Module):
    """Convolutions over words, pooling by four, a GRU, and the maximum over its states."""

    def __init__(self, dimensions: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.convolutions = nn.ModuleList(
            nn.Linear(width * dimensions, FILTERS) for width in WIDTHS
        )
        self.gru = nn.GRU(len(WIDTHS) * FILTERS, FILTERS, batch_first=True)
        self.head = nn.Linear(FILTERS, 2)

    def forward(self, posts: list[np.ndarray]) -> Tensor:
        # The posts are laid end to end, each padded with zeros for its own last windows only.
        # So no time goes on the batch's padding, and no post's score depends on its neighbours.
        steps = [-(-len(post) // POOL) for post in posts]
        reach = max(WIDTHS) - 1
        starts = np.cumsum([0] + [POOL * n + reach for n in steps])
        line = np.zeros((starts[-1], posts[0].shape[1]), np.float32)
        for start, post in zip(starts, posts, strict=False):
            line[start : start + len(post)] = post
        at = np.concatenate([s + np.arange(POOL * n) for s, n in zip(starts, steps, strict=False)])
        device = self.head.weight.device
        words = self.dropout(torch.from_numpy(line).to(device))
        windows = words[torch.from_numpy(at[:, None] + np.arange(reach + 1))]
        maps = [
            convolve(windows[:, :width].flatten(1))
            for width, convolve in zip(WIDTHS, self.convolutions, strict=True)
        ]
        pooled = torch.cat(maps, dim=1).unflatten(0, (-1, POOL)).amax(dim=1).relu()
        states, _ = self.gru(nn.utils.rnn.pad_sequence(list(pooled.split(steps)), batch_first=True))
        past_end = (torch.arange(max(steps)) >= torch.tensor(steps)[:, None]).to(device)
        return self.head(states.masked_fill(past_end[..., None], -1.0).amax(dim=1))


class Head(nn.Module):
    """Linear, ReLU, dropout, linear: what Tita and Zubiaga put on a frozen encoder."""

    def __init__(self, dimensions: int, width: int, dropout: float, noise: float = 0) -> None:
        super().__init__()
        self.noise = nn.Dropout(noise)  # on the input; the paper has none
        self.hidden = nn.Linear(dimensions, width)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, 2)

    def forward(self, posts: list[np.ndarray]) -> Tensor:
        vectors = torch.from_numpy(np.stack(posts)).to(self.hidden.weight.device)
        return self.output(self.dropout(self.hidden(self.noise(vectors)).relu()))
