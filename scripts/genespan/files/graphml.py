"""The called network for Cytoscape."""

import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(path: str | Path, edges: pd.DataFrame, symbols: pd.Series) -> None:
    ids = {gene: NOT_XML.sub("\ufffd", gene) for gene in symbols.index}
    table = edges.assign(
        regulator=edges["regulator"].map(ids),
        target=edges["target"].map(ids),
        sign=np.where(edges["weight"] > 0, 1, -1),
    )
    graph = nx.from_pandas_edgelist(table, "regulator", "target", True, nx.DiGraph)
    labels = {ids[gene]: NOT_XML.sub("\ufffd", symbol) for gene, symbol in symbols.items()}
    nx.set_node_attributes(graph, labels, "symbol")
    nx.write_graphml_xml(graph, path)
