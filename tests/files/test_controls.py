"""No handler passes by doing nothing, and none gets a destructive call before it has shown where it works."""

import pytest
from harness import check, cli, summary, write

REFUSES_ALL = 'raise ValueError("no")'
DOES_NOTHING = 'return "ok"'
ECHOES = "return str(call)"
STYLES = [
    '"memory_20250818"',
    '"memory_20250818", storage="opaque"',
    '"text_editor_20250728"',
    '"text_editor_20250124", paths="relative", storage="opaque"',
]


def subject(folder, style, body):
    source = f"""
        from handlercheck import adapter

        def handle(call):
            {body}

        @adapter({style})
        def tool(world):
            yield handle
    """
    return write(folder / "adapter.py", source)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("body", [REFUSES_ALL, DOES_NOTHING, ECHOES])
def test_a_handler_that_does_no_work_gets_no_case(tmp_path, style, body):
    report = check(subject(tmp_path, style, body))
    assert report.verdict == "unusable", summary(report)
    assert report.stats.cases == 0


@pytest.mark.parametrize("body", [REFUSES_ALL, DOES_NOTHING])
def test_it_never_exits_0(tmp_path, body):
    assert cli("run", subject(tmp_path, STYLES[0], body)).returncode == 2


def store(folder, files, listing="sorted(self.files)"):
    source = f"""
        from handlercheck import adapter
        from handlercheck.fixtures.variants import files_dict

        SHARED = {{}}

        class Memory(files_dict.DictMemory):
            def view(self, args):
                return " ".join(["Files:", *{listing}]) if args["path"] == "/memories" else super().view(args)

        @adapter("memory_20250818", storage="opaque")
        def tool(world):
            yield Memory({files}).call
    """
    return write(folder / "adapter.py", source)


@pytest.mark.parametrize("listing", ["self.files", "(key[10:] for key in self.files)"], ids=["paths", "names"])
def test_an_opaque_store_must_start_empty(tmp_path, listing):
    report = check(store(tmp_path, '{"/memories/precious.md": ["kept"]}', listing))
    assert "already holds 'precious.md'" in report.problems[0]


def test_an_opaque_store_must_not_outlive_its_world(tmp_path):
    assert "still held" in check(store(tmp_path, "SHARED")).problems[0]


def test_a_hint_in_an_empty_listing_is_not_a_file(tmp_path):
    report = check(store(tmp_path, "{}", '["try /memories/notes.md", *self.files]'), cases=["operations/documented"])
    assert report.verdict == "pass", summary(report)
