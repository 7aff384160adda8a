"""The layers that turn an encoder's word vectors into tags."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import Any, Protocol, cast

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sharedtask.system import Sentence

from .decoding import UNDECIDED, Scores, Tagset
from .training import mixed_precision


class Encoder(Protocol):
    """A module that gives a vector for each word of a batch of texts, which it has `read` beforehand."""

    width: int

    def read(self, words: Sequence[str]) -> Sized: ...

    def __call__(self, texts: Sequence[Any]) -> Tensor: ...

    def describe(self, folder: Path) -> None:
        """Write all that is needed to build the module again, but for its weights."""


class Network(nn.Module):
    """An encoder under a softmax for each word, or under a CRF."""

    def __init__(self, encoder: Encoder, tagset: Tagset, crf: bool) -> None:
        super().__init__()
        self.encoder = encoder
        self.tagset = tagset
        self.output = nn.Linear(encoder.width, len(tagset.tags))
        self.transitions = nn.Parameter(torch.zeros(len(tagset.tags) + 1, len(tagset.tags)), requires_grad=crf)
        # What it costs, in log odds, to open a cue when labelling.
        self.cue_penalty = nn.Buffer(torch.zeros(()))

    def groups(self, learning_rate: float) -> list[dict[str, Any]]:
        """For the optimiser. The layers above the encoder start from nothing, so they never learn slowly."""
        encoder = cast(nn.Module, self.encoder)
        above = [weight for name, weight in self.named_parameters() if not name.startswith("encoder.")]
        return [
            {"params": [weight for weight in weights if weight.requires_grad], "lr": rate}
            for weights, rate in [(list(encoder.parameters()), learning_rate), (above, max(learning_rate, 1e-3))]
        ]

    def forward(self, texts: Sequence[Sized]) -> Tensor:
        with mixed_precision(self.transitions.device):
            return self.encoder(texts).float()

    def loss(self, texts: Sequence[Sized], sentences: Sequence[Sentence]) -> Tensor:
        """The negative log-likelihood for each word. The texts hold the words of the sentences, in order."""
        scores = self.output(self(texts))
        tags = torch.tensor(self.tagset.numbers(tag for s in sentences for tag in s.tags), device=scores.device)
        if self.transitions.requires_grad:
            total = crf_loss(scores, tags, [len(sentence.words) for sentence in sentences], self.transitions)
        else:
            total = nn.functional.cross_entropy(scores, tags, ignore_index=UNDECIDED, reduction="sum")
        return total / len(tags)

    @torch.no_grad()
    def scores(self, texts: Sequence[Sized], sentences: Sequence[Sentence]) -> list[Scores]:
        """[word, tag] for each sentence."""
        lengths = [len(sentence.words) for sentence in sentences]
        return [rows.numpy() for rows in self.output(self(texts)).cpu().split(lengths)]

    def label(self, scored: Iterable[tuple[Sentence, Scores]]) -> Iterator[tuple[Sentence, list[str]]]:
        opens = torch.tensor([tag.startswith("B") for tag in self.tagset.tags])
        penalties = (self.cue_penalty.cpu() * opens).numpy()
        transitions = self.transitions.numpy(force=True)
        for sentence, scores in scored:
            yield sentence, self.tagset.best(sentence.words, scores - penalties, transitions)


def crf_loss(scores: Tensor, tags: Tensor, lengths: list[int], transitions: Tensor) -> Tensor:
    """The log-sum over all paths less that over the paths that fit the tags, of which undecided ones fit any."""
    fits = (tags[:, None] == torch.arange(scores.shape[1], device=tags.device)) | (tags[:, None] == UNDECIDED)
    both = torch.stack([scores, scores.masked_fill(~fits, -1e4)], dim=1)
    first, *rest = pad_sequence(list(torch.split(both, lengths))).unbind()  # each [sentence, all or fitting, tag]
    forward, moves = [first + transitions[-1]], transitions[:-1]
    for column in rest:
        forward.append((forward[-1][..., None] + moves).logsumexp(-2) + column)
    totals = torch.stack(forward)[torch.tensor(lengths) - 1, torch.arange(len(lengths))].logsumexp(-1)
    return (totals[:, 0] - totals[:, 1]).sum()
