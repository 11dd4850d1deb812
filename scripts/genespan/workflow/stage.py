"""What the workflow knows of a stage before any job runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, TypeVar

from genespan.workflow.needs import Work
from genespan.workflow.shape import Shape

Settings = TypeVar("Settings")


def typed(kind: type[Settings], dataset: Mapping[str, Any]) -> Settings:
    """A dataclass of settings, each field from the dataset's setting of that name."""
    return kind(**{each.name: dataset[each.name] for each in fields(kind)})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Variants(Generic[Settings]):
    """A stage that runs several times, in a folder for each value of a `wildcard`.

    `title` names one of them in a sentence, with {} for the value.
    """

    wildcard: str
    title: str
    wanted: Callable[[Settings], Sequence[Any]]
    obstacle: Callable[[Any, Shape], str | None] = lambda variant, shape: None


@dataclass(frozen=True)
class Stage(Generic[Settings]):
    """`name` is that of its package, its rule file, its scripts' folder and its results' folder.

    Attributes
    ----------
    function
        Its public function, in the package's `api`.
    obstacle
        Why it cannot mean anything on some data, if it cannot.
    given_by
        The setting whose presence makes it run. Without one, `steps` must list it.
    files
        Its settings that name files.
    checked
        The settings that the package's `inputs.check` reads, before any long step.
    work
        The kinds of job that it adds to those of `needs.WORK`.
    captions
        One line on how to read each figure, in the order of the report.
    """

    name: str
    settings: type[Settings]
    function: str
    obstacle: Callable[[Settings, Shape], str | None] = lambda settings, shape: None
    variants: Variants[Settings] | None = None
    given_by: str | None = None
    files: tuple[str, ...] = ()
    checked: tuple[str, ...] = ()
    work: Mapping[str, Work] = field(default_factory=dict)
    captions: Mapping[str, str] = field(default_factory=dict)

    def is_wanted(self, dataset: Mapping[str, Any]) -> bool:
        return bool(dataset[self.given_by]) if self.given_by else self.name in dataset["steps"]

    def why_not(self, dataset: Mapping[str, Any], shape: Shape, variant: Any = None) -> str | None:
        if (
            self.variants
            and variant is not None
            and (why := self.variants.obstacle(variant, shape))
        ):
            return why
        return self.obstacle(typed(self.settings, dataset), shape)

    @property
    def has_check(self) -> bool:
        return bool(self.files or self.checked)

    def module(self, name: str) -> ModuleType:
        """`result`, `section` or `inputs`. They need NumPy, so they are imported on demand."""
        return import_module(f"genespan.{self.name}.{name}")
