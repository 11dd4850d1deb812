"""The settings of preprocessing, which every dataset goes through, and its figure's caption."""

from dataclasses import dataclass

CAPTIONS = {
    "sample_quality": "A sample far beyond the rest, or with very few counts, is marked in orange. "
    "Look into it; it was not dropped."
}


@dataclass(frozen=True)
class PreprocessSettings:
    """With `has_equations` (rates or stimuli), the values are taken as they are."""

    values: str
    normalisation: str = "auto"
    top_genes: int | str = 2000
    has_equations: bool = False
