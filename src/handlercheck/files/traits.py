"""What is known of one handler before its cases: from its adapter, the plan and the control."""

from dataclasses import dataclass, field

from handlercheck.plan import Plan
from handlercheck.subject import Offer

# Handlers cut long views where they like, unless the plan says where. None cuts this early.
WHOLE_VIEW_CHARS = 1500


@dataclass
class Traits:
    is_memory: bool
    opaque: bool
    commands: tuple[str, ...]  # of this version of the tool
    allowed: tuple[str, ...]  # by the plan
    max_output_chars: int | None
    max_file_bytes: int | None
    view_budget: int  # how much text surely fits in one result
    broken: set[str] = field(default_factory=set)  # commands that fail on an ordinary file
    dialect: set[str] = field(default_factory=set)  # commands that work only under other field names
    flags_errors: bool = True  # False if refusals come without is_error, which is one finding however it shows
    max_characters: int | None = None  # in the `tools[]` entry that the adapter declares
    attached: bool = False  # the files lie in a container, which the adapter's own shell reaches

    @classmethod
    def declared(cls, offer: Offer, plan: Plan) -> "Traits":
        section = plan.memory if offer.tool.family == "memory" else plan.editor
        commands, limit = offer.tool.operations, section.max_output_chars
        return cls(
            is_memory=offer.tool.family == "memory",
            opaque=offer.storage == "opaque",
            commands=commands,
            allowed=tuple(each for each in commands if section.commands is None or each in section.commands),
            max_output_chars=limit,
            max_file_bytes=section.max_file_bytes,
            view_budget=min(WHOLE_VIEW_CHARS, limit // 2) if limit else WHOLE_VIEW_CHARS,
        )
