"""Pages from templates, with every value escaped unless the template says otherwise."""

from jinja2 import DictLoader, Environment, StrictUndefined


def render(name: str, templates: dict[str, str], /, **values: object) -> str:
    environment = Environment(
        loader=DictLoader(templates), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template(name).render(**values)
