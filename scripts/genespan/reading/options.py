"""What the config says about how to read a matrix."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Self

from genespan.errors import InputError, with_nearest
from genespan.names import column_position
from genespan.workflow.inputs import MATRIX_OPTIONS


@dataclass(frozen=True)
class MatrixOptions:
    """The settings of these names, and the sample `sheet`.

    A file that only accompanies the matrix (`is_companion`) need not have its `gene_column`.
    """

    values: str | None = None
    layer: str | None = None
    samples_in_rows: bool | None = None
    gene_column: str | None = None
    ignore_columns: Sequence[str] = ()
    sheet: Any = None
    is_companion: bool = False

    @classmethod
    def of(cls, dataset: Mapping[str, Any], sheet: Any = None) -> Self:
        return cls(**{key: dataset[key] for key in MATRIX_OPTIONS}, sheet=sheet)

    def chosen_ids(self, columns: Sequence[str]) -> int | None:
        """The position of `gene_column`."""
        if self.gene_column is None:
            return None
        if (position := column_position(self.gene_column, columns)) >= 0:
            return position
        if self.is_companion:
            return None
        raise InputError(
            f"`gene_column` is {with_nearest([self.gene_column], columns)}, but the file has no "
            "such column, or several. Correct it."
        )

    def ignored(self, columns: Iterable[str]) -> set[int]:
        """The positions of `ignore_columns`, which are names or patterns in any letter case."""
        patterns = [pattern.casefold() for pattern in self.ignore_columns]
        return {
            position
            for position, name in enumerate(map(str.casefold, columns) if patterns else ())
            if name in patterns or any(fnmatchcase(name, pattern) for pattern in patterns)
        }
