"""A harness for NLP shared tasks: scorers, baselines, systems, leaderboards and campaigns."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .corpus import Corpus as Corpus
    from .diagnosis import Comparison as Comparison
    from .diagnosis import Errors as Errors
    from .diagnosis import compare as compare
    from .diagnosis import errors as errors
    from .experiments.models import predict as predict
    from .experiments.models import train as train
    from .experiments.runner import run as run
    from .experiments.specs import Spec as Spec
    from .leaderboards import Leaderboard as Leaderboard
    from .leaderboards import leaderboard as leaderboard
    from .locks import check as check
    from .locks import pin as pin
    from .problems import Problem as Problem
    from .problems import Refused as Refused
    from .problems import SharedTaskError as SharedTaskError
    from .scorer import Scorer as Scorer
    from .scoring import Score as Score
    from .scoring import Validation as Validation
    from .scoring import score as score
    from .scoring import validate as validate
    from .system import Negation as Negation
    from .system import Sentence as Sentence
    from .system import Split as Split
    from .system import System as System
    from .task import Task as Task
    from .task import load_task as load_task

_PUBLIC = {
    "corpus": ["Corpus"],
    "diagnosis": ["Comparison", "Errors", "compare", "errors"],
    "experiments.models": ["predict", "train"],
    "experiments.runner": ["run"],
    "experiments.specs": ["Spec"],
    "leaderboards": ["Leaderboard", "leaderboard"],
    "locks": ["check", "pin"],
    "problems": ["Problem", "Refused", "SharedTaskError"],
    "scorer": ["Scorer"],
    "scoring": ["Score", "Validation", "score", "validate"],
    "system": ["Negation", "Sentence", "Split", "System"],
    "task": ["Task", "load_task"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = [*_MODULE_OF]


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, so that a command loads only what it needs."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'sharedtask' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
