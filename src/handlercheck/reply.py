"""A handler's answer to one call, as the `tool_result` that the API would get."""

from typing import Any

Json = dict[str, Any]

_BLOCK_TYPES = ("text", "image", "document", "search_result")


class Reply:
    """`crash` is an exception that would have ended the application. `oversize` is the size of an unread answer."""

    __slots__ = ("crash", "detail", "is_error", "oversize", "result", "seconds", "text")

    def __init__(self, result: Json, *, crash: str | None = None, oversize: int = 0, detail: str = "") -> None:
        self.result = result
        self.is_error = bool(result.get("is_error")) or result.get("status") == "failed"
        self.crash = crash
        self.oversize = oversize
        self.detail = detail  # of an error, and not for the model
        self.seconds = 0.0
        content = result.get("content")
        self.text: str = content if type(content) is str else _text_of(content)

    @classmethod
    def from_answer(cls, answer: Json, tool_use: Json, whole: bool) -> "Reply":
        """Wrap what a callable gave. With `whole`, the handler had to write the result's envelope itself."""
        result: Json = {"type": "tool_result", "tool_use_id": tool_use["id"]}
        if "toolset_name" in tool_use:
            result["toolset_name"] = tool_use["toolset_name"]
        if "value" in answer:
            value = answer["value"]
            if type(value) is str and not whole:
                result["content"] = value
            elif isinstance(value, dict) and (whole or _is_result(value)):
                result = value if whole else result | value | {"tool_use_id": tool_use["id"]}
            elif whole:
                result = {"content": value}
            elif value is not None:
                result["content"] = [value] if isinstance(value, dict) and value.get("type") in _BLOCK_TYPES else value
            return cls(result)
        if "oversize" in answer:
            return cls(result, oversize=answer["oversize"])
        result["is_error"] = True
        result["content"] = answer["error"] if "error" in answer else answer["crash"]
        return cls(result, crash=answer.get("crash"), detail=str(answer.get("detail", "")))

    @property
    def images(self) -> list[Json]:
        """The `source` of each image block."""
        content = self.result.get("content")
        blocks = content if isinstance(content, list) else []
        sources = (block.get("source") for block in blocks if isinstance(block, dict) and block.get("type") == "image")
        return [source for source in sources if isinstance(source, dict)]

    @property
    def status(self) -> str:
        return "a crash" if self.crash else "an error" if self.is_error else "success"


def _is_result(value: Json) -> bool:
    return value.get("type") == "tool_result" or ("type" not in value and ("content" in value or "is_error" in value))


def _text_of(content: Any) -> str:
    """Every piece of text that the model would read, even in content that the API would reject."""
    if isinstance(content, list):
        return "\n".join(text for block in content if (text := _text_of(block)))
    if isinstance(content, dict):
        if content.get("type") in ("image", "base64"):
            return ""
        return _text_of([value for key, value in content.items() if key not in ("type", "media_type", "cache_control")])
    return "" if content is None else str(content)
