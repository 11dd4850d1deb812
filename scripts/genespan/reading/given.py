"""A dataset as the user gave it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from genespan.design import Design
from genespan.matrix import Expression
from genespan.reading.options import MatrixOptions


@dataclass(frozen=True)
class Given:
    """What a stage's `inputs.check` sees: the matrix as read, with repeated ids merged.

    `files` has the paths of each setting that names any, and `settings` the stages' `checked` ones.
    """

    expression: Expression
    design: Design
    are_cells: bool
    options: MatrixOptions
    files: Mapping[str, Sequence[str]]
    settings: Mapping[str, Any]
