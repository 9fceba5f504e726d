"""A model on disk: a folder of arrays, JSON that states its format, and a card."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from hubbub.errors import HubbubError

FORMAT = 1
SHIPPED = Path(__file__).with_name("weights")
CONFIG, ARRAYS, CARD = "model.json", "arrays.safetensors", "README.md"

Arrays = Mapping[str, NDArray[Any]]


def save_model(folder: Path, config: Mapping[str, Any], arrays: Arrays) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    contiguous = {name: array.copy(order="C") for name, array in arrays.items()}
    (folder / ARRAYS).write_bytes(save(contiguous))
    text = json.dumps({"format": FORMAT, **config}, indent=2, ensure_ascii=False)
    (folder / CONFIG).write_text(text + "\n", encoding="utf-8")


def check_replaceable(folder: Path) -> None:
    """A model may take the place of an older one or of an empty folder, and of nothing else."""
    if not folder.exists():
        return
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
    if names and not {CONFIG, ARRAYS} <= names <= {CONFIG, ARRAYS, CARD}:
        raise HubbubError(f"'{folder}' exists and is not just a model. Give -o a new folder.")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A draft folder, which takes the place of `folder` only if the block succeeds."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".hubbub-", dir=folder.parent) as scratch:
        yield Path(scratch, "new")
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(folder)


def load_model(folder: Path) -> tuple[dict[str, Any], Arrays]:
    if not (folder / CONFIG).is_file():
        raise HubbubError(
            f"'{folder}' is not a model. Use fast, accurate or a folder written by `hubbub train`."
        )
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if config["format"] == FORMAT:
            return config, load_file(folder / ARRAYS)
    except (OSError, ValueError, LookupError, TypeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    raise HubbubError(
        f"The model in '{folder}' has format {config['format']}, and this Hubbub reads format "
        f"{FORMAT}. Upgrade Hubbub."
    )


def damaged(folder: Path, error: Exception) -> HubbubError:
    return HubbubError(
        f"The model in '{folder}' is damaged ({error}). Copy it again, or train it again."
    )
