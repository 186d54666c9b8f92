"""Reads what a subject says that it serves."""

from typing import Any

from handlercheck.checks import excerpt
from handlercheck.errors import Unusable, unknown
from handlercheck.reply import Json
from handlercheck.spec import LOOP, TOOLS
from handlercheck.subject.base import Offer

PROTOCOL = 1

_CHOICES = {"takes": ("input", "tool_use"), "storage": ("disk", "opaque")}


def read_offers(hello: Json) -> list[Offer]:
    if hello.get("protocol") != PROTOCOL:
        raise Unusable(
            f"the subject speaks protocol {excerpt(repr(hello.get('protocol')))}; this suite speaks {PROTOCOL}"
        )
    adapters, can = hello.get("adapters"), hello.get("can", [])
    if not (isinstance(adapters, list) and adapters and all(isinstance(each, dict) for each in adapters)):
        raise Unusable('the subject named no adapter. Its hello needs "adapters": [{"tool": "memory_20250818"}]')
    if not isinstance(can, list):
        raise Unusable('"can" in the subject\'s hello must be a list')
    offers = [_offer(each, frozenset({"worlds", *map(str, can)})) for each in adapters]
    types = [offer.tool.type for offer in offers]
    if twice := next((tool for tool in types if types.count(tool) > 1), None):
        raise Unusable(f"there are two adapters for {twice}. Keep one per tool, or pick one as FILE::NAME")
    return offers


def _offer(adapter: dict[str, Any], can: frozenset[str]) -> Offer:
    tools = {**TOOLS, LOOP.type: LOOP}
    name = excerpt(str(adapter.get("tool")))
    if name not in tools:
        raise Unusable(f"the adapter names an {unknown('tool version', name, tools)}")
    options: dict[str, str] = {
        key: excerpt(str(adapter[key])) for key in ("takes", "paths", "storage") if key in adapter
    }
    for key, choices in _CHOICES.items():
        if options.get(key, choices[0]) not in choices:
            raise Unusable(f"the adapter for {name} has an {unknown(f'{key}=', options[key], choices)}")
    paths = options.get("paths", "host")
    if paths not in ("host", "relative") and not paths.startswith("/"):
        raise Unusable(f'the adapter for {name} has paths={paths!r}. Use "host", "relative" or a prefix such as "/"')
    return Offer(tools[name], can=can, **options)
