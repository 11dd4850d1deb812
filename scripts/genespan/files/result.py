"""A stage's result: named parts, held in memory or read from its folder when first used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

import pandas as pd

from genespan.errors import InputError
from genespan.files.store import load
from genespan.files.tables import read_table

Value = TypeVar("Value")


@dataclass(frozen=True)
class Later:
    """A part that takes long and is not always wanted: it is computed when first used."""

    compute: Callable[[], Any]


class Part(Generic[Value]):
    """An attribute of a `Result`, with the path that the workflow writes it to."""

    def __init__(self, path: str, read: Callable[[Path], Value]) -> None:
        self.path, self.read = path, read

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, result: None, owner: type) -> "Part[Value]": ...
    @overload
    def __get__(self, result: "Result", owner: type) -> Value: ...
    def __get__(self, result: "Result | None", owner: type) -> Any:
        if result is None:
            return self
        if self.name not in result.held:
            if result.folder is None or not (result.folder / self.path).exists():
                raise InputError(f"`{self.name}` was not made: there is no {self.path}.")
            result.held[self.name] = self.read(result.folder / self.path)
        if isinstance(value := result.held[self.name], Later):
            value = result.held[self.name] = value.compute()
        return value


def table(path: str, index: str | None = None) -> Part[pd.DataFrame]:
    return Part(path, partial(read_table, index=index))


def model(path: str, kind: type[Value]) -> Part[Value]:
    return Part(path, partial(load, kind=kind))


class Result:
    """Give it the `folder` that its parts' paths start at, or the parts themselves."""

    def __init__(self, folder: str | Path | None = None, **held: Any) -> None:
        if unknown := held.keys() - self.parts().keys():
            raise TypeError(f"{type(self).__name__} has no part {sorted(unknown)}")
        self.folder, self.held = None if folder is None else Path(folder), held

    @classmethod
    def parts(cls) -> dict[str, Part[Any]]:
        return {name: part for name, part in vars(cls).items() if isinstance(part, Part)}

    def has(self, name: str) -> bool:
        stored = self.folder is not None and (self.folder / self.parts()[name].path).exists()
        return stored or name in self.held

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(filter(self.has, self.parts()))})"


def subfolders(folder: Path, holding: str) -> list[Path]:
    """The folders of a stage's variants: those that hold a file which matches a pattern."""
    return sorted({path.parent for path in folder.glob(f"*/{holding}")})
