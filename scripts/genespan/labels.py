"""Words that figures and the report share."""

import re

import pandas as pd

RANK_RULES = {
    "noise_edge": "Above the noise (recommended)",
    "gavish_donoho": "Gavish-Donoho",
    "parallel_analysis": "Parallel analysis",
    "variance_95": "95% of variance",
    "singular_values_95": "95% of singular values",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share_label(genes: int, is_centred: bool = True) -> str:
    """What a share is a share of."""
    whole = "variance" if is_centred else "uncentred sum of squares (plain SVD)"
    return f"the {whole} of {counted(genes, 'analysed gene')}"


def axis_labels(shares: pd.Series) -> list[str]:
    return [f"{name} ({share:.1%})" for name, share in shares.items()]


def largest_groups(column: pd.Series, most: int) -> list:
    """In reading order, so that day 2 comes before day 10."""
    sizes = column.value_counts()
    return sorted(
        sizes[sizes > 0].index[:most],
        key=lambda name: re.sub(r"\d+", lambda m: m[0].zfill(20), str(name)),
    )


def gene_labels(genes: pd.DataFrame) -> pd.Series:
    """Each id's symbol, with the id beside a symbol that several genes share."""
    symbols = genes["symbol"][~genes.index.duplicated()].astype(str)
    return symbols.where(~symbols.duplicated(keep=False), symbols + " (" + symbols.index + ")")
