"""Every way to learn a user's labels, by name."""

from importlib import import_module

from hubbub.errors import HubbubError, require
from hubbub.training.examples import Examples
from hubbub.training.methods import baselines, embedding, maximum_entropy, n_grams, word_lists
from hubbub.training.methods.method import Fit, Materials, Method

__all__ = ["DEFAULT", "METHODS", "Fit", "Materials", "Method", "named"]

DEFAULT = "embedding"


def _network(module: str, about: str, *needs: str) -> Method:
    """A method whose module imports PyTorch, and so is imported only when it is used."""

    def learn(examples: Examples, materials: Materials) -> Fit:
        fit: Fit = import_module(f"{__name__}.{module}").learn(examples, materials)
        return fit

    return Method(about, learn, needs=["torch", *needs])


METHODS = {
    **embedding.METHODS,
    **n_grams.METHODS,
    **word_lists.METHODS,
    **maximum_entropy.METHODS,
    "cnn": _network("cnn", "a convolutional network over skip-gram word vectors", "gensim"),
    "two-branch": _network("two_branch", "a network with a branch for cues and one for words"),
    **baselines.METHODS,
}


def named(typed: str) -> Method:
    name = typed.strip().lower().replace("_", "-")
    method = METHODS.get(name) or METHODS.get(f"{name}:words")
    if method is None:
        names = ", ".join(dict.fromkeys(name.partition(":")[0] for name in METHODS))
        raise HubbubError(
            f"There is no method '{typed}'. Use one of: {names}. The last three and svm may end "
            "in :words, :features or :both."
        )
    require(*method.needs, extra="train", job=f"The method {name}")
    return method
