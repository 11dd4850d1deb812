"""How the tests of axes against annotations and gene sets are read."""

import pandas as pd

SIGNIFICANT = 0.05
SET_SIZES = (5, 500)


def leading_annotation(associations: pd.DataFrame, axes: pd.Index) -> str | None:
    """The annotation that some axes follow most surely."""
    tests = associations[associations["component"].isin(axes)]
    return (
        tests.sort_values(["p_value", "effect_size"], ascending=[True, False])["annotation"].iloc[0]
        if len(tests)
        else None
    )
