import pytest

from handlercheck.errors import Unusable
from handlercheck.plan import load_plan
from handlercheck.userfiles import MAX_BYTES, MAX_DEPTH, read_data

REASON = "jeder Chat läuft im eigenen 容器"
CLEAN = {
    "plan.toml": f'[delegated.bash]\nisolation = """\n{REASON}\n"""\n',
    "plan.json": f'{{\n"delegated": {{"bash": {{"isolation": "{REASON}\\n"}}}}\n}}\n',
    "PLAN.YAML": f"delegated:\n  bash:\n    isolation: |\n      {REASON}\n",
}
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
DEEP = 100_000

REFUSED = {
    "syntax.toml": ("a = 1\nb = \n", "line 2"),
    "syntax.json": ('{\n"a": 1,\n}', "line 3"),
    "syntax.yaml": ("a: 1\nb: [\n", "line 3"),
    "twice.toml": ("a = 1\na = 2\n", "line 2"),
    "twice.json": ('{"a": 1, "a": 2}', "'a' appears twice"),
    "twice.yaml": ("a: 1\nb: 2\na: 3\n", "'a' appears twice.*line 3"),
    "nan.json": ('{"a": NaN}', "NaN"),
    "code.yaml": ("a: !!python/name:os.getcwd", "line 1"),
    "two-documents.yaml": ("a: 1\n---\nb: 2\n", "single document"),
    "false-tag.yaml": ("a: !!bool maybe", "not valid YAML"),
    "bomb.yaml": (BOMB, "aliases are expanded"),
    "cycle.yaml": ("&a [*a]", "contains itself"),
    "deep.json": ("[" * DEEP + "]" * DEEP, "levels deep"),
    "deep.yaml": ("- " * DEEP + "a", "levels deep"),
    "deep.toml": ("a = " + "[" * DEEP + "]" * DEEP, "levels deep"),
    "deep-key.toml": ("a." * DEEP + "a = 1", "levels deep"),
    "deep-table.toml": ("[" + '"a" . ' * DEEP + "a]", "levels deep"),
    "just-too-deep.json": ("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "levels deep"),
    "large.toml": ("#" * (MAX_BYTES + 1), "larger than the limit"),
    "long-number.json": ("1" * 100_000, "not valid JSON"),
    "plan.txt": ("", "end the name in"),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(CLEAN[name], encoding=encoding, newline=newline)
    assert load_plan(tmp_path / name).delegation("bash", "isolation") == f"{REASON}\n"


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, name):
    text, cause = REFUSED[name]
    (tmp_path / name).write_text(text)
    with pytest.raises(Unusable, match=f"{name}.*{cause}"):
        read_data(tmp_path / name)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_is_refused_with_its_line(tmp_path, encoding, line):
    (tmp_path / "plan.toml").write_text("a = 1\n# läuft\n", encoding=encoding)
    with pytest.raises(Unusable, match=f"line {line}: not UTF-8"):
        read_data(tmp_path / "plan.toml")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    (tmp_path / "folder.toml").mkdir()
    for name in ("missing.toml", "folder.toml"):
        with pytest.raises(Unusable, match=f"{name}: cannot read"):
            read_data(tmp_path / name)


def test_yaml_may_share_and_override(tmp_path):
    (tmp_path / "a.yaml").write_text("a: &a {x: 1, y: x}\nb: {<<: *a, x: 2}\n")
    assert read_data(tmp_path / "a.yaml")["b"] == {"x": 2, "y": "x"}
