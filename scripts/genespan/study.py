"""What every public function starts from: checked settings, and preprocessed data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import pandas as pd
import yaml

from genespan.account import Entry, keeping_account
from genespan.centre import Centring
from genespan.design import Design
from genespan.errors import InputError
from genespan.matrix import Expression
from genespan.preprocess.pipeline import Preprocessing, preprocess
from genespan.preprocess.profile import profile_matrix
from genespan.preprocess.settings import PreprocessSettings
from genespan.reading.gene_names import read_gene_names
from genespan.reading.gene_sets import read_gene_sets
from genespan.reading.in_memory import Data, read_data
from genespan.reading.matrices import record_repeats
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import annotate
from genespan.roles import Roles
from genespan.stages import STAGES
from genespan.workflow.settings import FILE_SETTINGS, resolve_keywords
from genespan.workflow.shape import Shape
from genespan.workflow.shipped import workflow_root
from genespan.workflow.stage import typed

Settings = TypeVar("Settings")


def _checked(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting. One that names a file may hold the file's content instead."""
    schema = yaml.safe_load((workflow_root() / "config/config.schema.yaml").read_text("utf-8"))
    sources = {key: value for key, value in keywords.items() if key in FILE_SETTINGS}
    named = {key: key for key, value in sources.items() if value is not None}
    return resolve_keywords({**keywords, **named, "matrix": "matrix"}, schema) | sources


@dataclass(frozen=True)
class Study:
    """`dataset` has every setting by name, as for a dataset of the workflow."""

    dataset: Mapping[str, Any]
    options: MatrixOptions
    read: Expression
    done: Preprocessing
    account: list[Entry]

    @classmethod
    def of(cls, data: Data, keywords: Mapping[str, Any], stage: str | None = None) -> Self:
        """Refuses data on which the `stage` would mean nothing."""
        dataset = _checked(keywords)
        roles = typed(Roles, dataset)
        options = MatrixOptions.of(dataset, sheet=dataset["samples"])
        with keeping_account() as account:
            read = read_data(data, options)
            record_repeats(read, options.values)
            if dataset["gene_names"] is not None:
                read = replace(read, genes=read_gene_names(dataset["gene_names"], read.genes))
            samples = annotate(read.samples, read.genes.index, options.sheet, roles)
            read, settings = replace(read, samples=samples), typed(PreprocessSettings, dataset)
            done = preprocess(read, profile_matrix(read.matrix), roles, settings)
        matrix = done.expression.matrix.kept_if_small()
        done = replace(done, expression=replace(done.expression, matrix=matrix))
        study = cls(dataset, options, read, done, account)
        if stage and (why := STAGES[stage].why_not(dataset, study.shape)):
            raise InputError(f"no {stage} step, as {why}.")
        return study

    def settings(self, kind: type[Settings]) -> Settings:
        return typed(kind, self.dataset)

    @property
    def expression(self) -> Expression:
        return self.done.expression

    @property
    def shape(self) -> Shape:
        return Shape.of(self.done.summary())

    @property
    def design(self) -> Design:
        return self.done.design

    @property
    def centring(self) -> Centring:
        return Centring.of_analysed(self.expression.genes, self.dataset["scale"])

    def gene_sets(self, genes: pd.DataFrame | None = None) -> dict[str, pd.Index]:
        """Among some genes, or else among those that preprocessing kept."""
        among = self.expression.genes if genes is None else genes
        return read_gene_sets(self.dataset["gene_sets"], among)
