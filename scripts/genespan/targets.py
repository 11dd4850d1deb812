"""The genes that a label in the column of `design.target` stands for."""

import re
from collections.abc import Iterable

import pandas as pd

from genespan.names import find_genes
from genespan.roles import CONTROLS, plain_word


def _control_words(words: set[str], genes: pd.DataFrame, has_controls: bool) -> set[str]:
    """CTRL is a gene too. It means the gene only if it is spelt so, and others are the controls."""
    controls = {word for word in words if plain_word(word) in CONTROLS}
    spelt_as_genes = controls & {*genes.index, *genes["symbol"]}
    return controls - spelt_as_genes if has_controls or controls != spelt_as_genes else controls


def target_genes(
    labels: Iterable[str], genes: pd.DataFrame, has_controls: bool
) -> dict[str, list[int]]:
    """Positions among `genes`, with −1 for an unknown name; a control has none.

    A label is one gene, or several with , ; + | between. `has_controls` says that other samples
    are marked as controls.
    """
    split = {label: re.findall(r"[^,;+|\s]+", label) or [label] for label in labels}
    words = list({*split, *(part for parts in split.values() for part in parts)})
    position = dict(zip(words, find_genes(words, genes), strict=True))
    controls = _control_words(set(words), genes, has_controls)
    found = {}
    for label, parts in split.items():
        is_whole = position[label] >= 0 or label in controls
        found[label] = [position[p] for p in ([label] if is_whole else parts) if p not in controls]
    return found
