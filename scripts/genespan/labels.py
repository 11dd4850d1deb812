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
SYMBOL_COLUMNS = {
    "gene": "symbol",
    **{column: f"{column}_symbol" for column in ("regulator", "target", "substitute")},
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


def with_symbols(table: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    """The table with a further column of symbols for each of its columns of gene ids."""
    symbols = genes["symbol"].astype(object)
    if table.index.name == "gene":
        return table.assign(symbol=table.index.map(symbols))
    present = [column for column in SYMBOL_COLUMNS if column in table]
    return table.assign(**{SYMBOL_COLUMNS[name]: table[name].map(symbols) for name in present})


def gene_labels(genes: pd.DataFrame) -> pd.Series:
    """Each id's symbol, with the id beside a symbol that several genes share."""
    symbols = genes["symbol"][~genes.index.duplicated()].astype(str)
    return symbols.where(~symbols.duplicated(keep=False), symbols + " (" + symbols.index + ")")
