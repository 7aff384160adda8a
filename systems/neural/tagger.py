"""What the PyTorch taggers share: batches, fitting, predicting, saving."""

import hashlib
import json
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from sharedtask.problems import SharedTaskError, UsageError
from sharedtask.runtime import extras
from sharedtask.runtime.progress import log, track
from sharedtask.system import Labelling, Predictions, Sentence, Split

from ..saved import saved_labelling
from ..scopes import has_scopes, resolved, solved_questions
from .marking import QUESTIONS, marked, switch_costs, unmarked

if TYPE_CHECKING:
    from .decoding import Scores, Tagset
    from .network import Encoder

SCOPES = "scopes"
PREDICTION_BATCH = 2000
CUE_PENALTIES = (0.0, 1.0, 2.0, 3.0)


class Passage(NamedTuple):
    """Neighbouring sentences that the encoder reads as one text."""

    sentences: list[Sentence]
    text: Sized


def unpacked(passages: Sequence[Passage]) -> tuple[list[Sized], list[Sentence]]:
    return [passage.text for passage in passages], [s for passage in passages for s in passage.sentences]


class Settings(NamedTuple):
    """The options whose usual values depend on what is learnt."""

    epochs: int
    learning_rate: float
    batch: int
    context: int = 0
    cueless: float = 1


@dataclass(kw_only=True)
class NeuralTagger(ABC):
    """A subclass supplies the encoder, and the defaults."""

    epochs: int | None = None
    """Passes of training, if not the usual number."""
    learning_rate: float | None = None
    """The peak rate, if not the usual one."""
    batch: int | None = None
    """Subwords or words in a batch, if not the usual number."""
    context: int | None = None
    """Neighbouring sentences are read together, up to so many words."""
    cueless: float | None = None
    """The share that each epoch takes of the sentences with nothing like a cue or an entity."""
    keep: Literal["best", "last"] = "best"
    """The epoch to keep: the best on dev, or the last, which saves tagging dev after each."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    """Where it runs; `auto` takes a GPU if there is one."""
    seed: int = 1
    """The seed of the training."""
    workdir: Path | None = None

    crf: ClassVar[bool]
    usual: ClassVar[dict[str, Settings]]
    """For each shape of labels, and for `scopes`."""

    def __post_init__(self) -> None:
        self._scopes: NeuralTagger | None = None
        for name in ("epochs", "learning_rate", "batch"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise UsageError(f"{name} must be more than 0")
        if not 0 <= (self.cueless or 0) <= 1:
            raise UsageError("cueless is a share, from 0 to 1")

    @abstractmethod
    def new_encoder(self, train: Split) -> "Encoder": ...

    @abstractmethod
    def saved_encoder(self, folder: Path) -> "Encoder": ...

    def fit(self, train: Split, dev: Split | None) -> None:
        extras.require("neural", "torch", "safetensors")
        import torch

        from .decoding import Tagset
        from .training import Checkpoint, optimise

        if not any(sentence.words for sentence in train):
            raise SharedTaskError("there are no training sentences")
        if has_scopes(train):
            self._fit_scopes(train, dev)
        torch.manual_seed(self.seed)
        self._assemble(self.new_encoder(train), Tagset.of(train.labelling, train))
        if train.labelling == QUESTIONS:
            self._network.transitions.data[:-1] = -torch.tensor(switch_costs(self._network.tagset.tags))
        chance = random.Random(self.seed)
        settings = self._settings(train.labelling)
        identity = repr((replace(self, workdir=None), list(train), list(dev or ())))
        fingerprint = hashlib.sha256(identity.encode()).hexdigest()
        optimise(
            self._network,
            self._network.groups(settings.learning_rate),
            [self._epoch(train, chance) for _ in range(settings.epochs)],
            lambda batch: self._network.loss(*unpacked(batch)),
            (lambda: dev.score(self.predict(dev))) if dev and self.keep == "best" else None,
            self.seed,
            Checkpoint(self.workdir / "checkpoint.safetensors", fingerprint) if self.workdir else None,
        )
        if dev and train.labelling.shape == "cues":
            self._choose_cue_penalty(dev)

    def _settings(self, labelling: Labelling) -> Settings:
        usual = self.usual[SCOPES if labelling == QUESTIONS else labelling.shape]
        given = {name: getattr(self, name) for name in Settings._fields}
        return usual._replace(**{name: value for name, value in given.items() if value is not None})

    def _fit_scopes(self, train: Split, dev: Split | None) -> None:
        """Before the cues, which are chosen on dev by a figure that may need them."""
        log.info("learning scopes and events")
        workdir = self.workdir / SCOPES if self.workdir else None
        self._scopes = replace(self, context=0, workdir=workdir)
        questions = (marked(solved_questions(split or ()), train.language) for split in (train, dev))
        self._scopes.fit(*questions)
        log.info("learning cues")

    def predict(self, unlabelled: Split) -> Predictions:
        return self._decoded(unlabelled, self._scored(unlabelled))

    def _scored(self, unlabelled: Split) -> Iterator[tuple[Sentence, "Scores"]]:
        """Each sentence that has words, in any order, with the network's scores."""
        from .training import buckets

        passages = self._passages(unlabelled)
        self._network.eval()
        for bucket in track(buckets([len(passage.text) for passage in passages], PREDICTION_BATCH), "tagging"):
            texts, sentences = unpacked([passages[index] for index in bucket])
            yield from zip(sentences, self._network.scores(texts, sentences))

    def _decoded(self, unlabelled: Split, scored: Iterable[tuple[Sentence, "Scores"]]) -> Predictions:
        labels = {id(sentence): tags for sentence, tags in self._network.label(scored)}
        tags = [labels[id(sentence)] if sentence.words else [] for sentence in unlabelled]
        scopes = self._scopes
        if scopes is None:
            return tags
        return resolved(
            unlabelled, tags, lambda asked: unmarked(asked, scopes.predict(marked(asked, unlabelled.language)))
        )

    def save(self, folder: Path) -> None:
        from safetensors.torch import save_file

        (folder / "encoder").mkdir(parents=True, exist_ok=True)
        self._network.encoder.describe(folder / "encoder")
        (folder / "tags.json").write_text(json.dumps(asdict(self._network.tagset)), encoding="utf-8")
        weights = {name: weight.to("cpu", copy=True) for name, weight in self._network.state_dict().items()}
        save_file(weights, folder / "weights.safetensors")
        if self._scopes:
            self._scopes.save(folder / SCOPES)

    def load(self, folder: Path) -> None:
        extras.require("neural", "torch", "safetensors")
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        from .decoding import Tagset

        try:
            saved = json.loads((folder / "tags.json").read_bytes())
            tagset = Tagset(saved_labelling(saved), saved["tags"])
            self._assemble(self.saved_encoder(folder / "encoder"), tagset)
            self._network.load_state_dict(load_file(folder / "weights.safetensors"))
        except (OSError, ValueError, SafetensorError) as error:
            raise SharedTaskError(f"the saved model is damaged: {error}") from error
        if (folder / SCOPES).is_dir():
            self._scopes = replace(self, context=0)
            self._scopes.load(folder / SCOPES)

    def _assemble(self, encoder: "Encoder", tagset: "Tagset") -> None:
        from .network import Network
        from .training import device_named

        self._network = Network(encoder, tagset, self.crf).to(device_named(self.device))

    def _choose_cue_penalty(self, dev: Split) -> None:
        """A doubtful word is often better left out, or linked to the cue before it, than made a cue of its own."""
        scored = list(self._scored(dev))
        scores = {}
        for penalty in CUE_PENALTIES:
            self._network.cue_penalty.fill_(penalty)
            scores[penalty] = dev.score(self._decoded(dev, scored))
            log.info("cue penalty %g: dev %.2f", penalty, scores[penalty])
        self._network.cue_penalty.fill_(max(scores, key=scores.__getitem__))

    def _epoch(self, train: Split, chance: random.Random) -> list[list[Passage]]:
        """The batches of one epoch, in random order."""
        from .training import buckets

        shape, settings = train.labelling.shape, self._settings(train.labelling)
        share = settings.cueless
        sentences = cue_rich(train, share, chance) if shape == "cues" or (shape == "chunks" and share < 1) else train
        passages = self._passages(sentences, chance)
        chance.shuffle(passages)
        sizes = [len(passage.text) for passage in passages]
        batches = [[passages[n] for n in bucket] for bucket in buckets(sizes, settings.batch)]
        chance.shuffle(batches)
        return batches

    def _passages(self, sentences: Iterable[Sentence], chance: random.Random | None = None) -> list[Passage]:
        """Join the sentences of a document, up to `context` words. Chance moves the cuts from epoch to epoch."""
        context = self._settings(self._network.tagset.labelling).context
        runs: list[list[Sentence]] = []
        room = 0.0
        for sentence in filter(lambda sentence: sentence.words, sentences):
            if len(sentence.words) > room or sentence.document != runs[-1][-1].document:
                runs.append([])
                room = context * (chance.uniform(0.5, 1) if chance else 1)
            runs[-1].append(sentence)
            room -= len(sentence.words)
        return [Passage(run, self._network.encoder.read([word for s in run for word in s.words])) for run in runs]


def cue_rich(train: Sequence[Sentence], cueless: float, chance: random.Random) -> list[Sentence]:
    """The sentences with a cue or an entity, or with a word that often opens one; and a share of the rest."""
    seen = Counter(word.lower() for sentence in train for word in sentence.words)
    opened = Counter(word.lower() for s in train for word, tag in zip(s.words, s.tags) if tag.startswith("B"))
    likely = {word for word, count in opened.items() if count >= seen[word] / 10}
    return [
        sentence
        for sentence in train
        if set(sentence.tags) != {"O"} or likely & set(map(str.lower, sentence.words)) or chance.random() < cueless
    ] or list(train)
