"""`fuzz` and `replay` as a user runs them."""

import json
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
from adopt.helpers import socket_worker
from harness import FIXTURES, cli, write

REFERENCE = FIXTURES / "reference" / "memory.py"
NAIVE = FIXTURES / "naive.py"


def fuzz(folder, subject, *options, seconds=2):
    done = cli("fuzz", subject, "--time", seconds, "--seed", 1, "--json", "report.json", *options, cwd=folder)
    return done.returncode, json.loads((folder / "report.json").read_text())


def entries(corpus):
    return set(corpus.glob("inputs-1/*/*.entry"))


@pytest.fixture(scope="module")
def naive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("naive")
    return folder, *fuzz(folder, NAIVE, seconds=4)


def test_a_faulty_handler_fails_with_a_saved_case_for_each_cause(naive):
    folder, status, report = naive
    assert (status, report["verdict"], report["about"]["seeds"]) == (1, "fail", [1])
    causes = [(each["check"], each["cause"]) for each in report["findings"]]
    assert len(causes) == len(set(causes))
    assert all((folder / shlex.split(each["replay"])[-1]).is_file() for each in report["findings"])


def test_a_saved_failure_still_fails_until_the_handler_is_mended(naive):
    folder, _, report = naive
    finding = report["findings"][0]
    again = cli(*shlex.split(finding["replay"])[1:], cwd=folder)
    assert (again.returncode, again.stdout.splitlines()[-1].split()[:2]) == (1, ["still", "failing"])
    assert cli("replay", NAIVE, finding["case"], cwd=folder).returncode == 1
    mended = cli("replay", REFERENCE, ".handlercheck/corpus", cwd=folder)
    assert mended.returncode == 0 and "fixed" in mended.stdout and "still failing" not in mended.stdout


def test_saved_failures_join_the_gate(naive):
    folder, _, report = naive
    name = report["findings"][0]["case"]
    done = cli("run", NAIVE, "--cases", ".handlercheck/corpus/failures", "--case", name, cwd=folder)
    assert done.returncode == 1 and name in done.stdout


def test_the_next_campaign_keeps_each_failures_name(naive):
    folder, _, report = naive
    _, later = fuzz(folder, NAIVE, "--seed", 2)
    names = {(each["check"], each["cause"], each["level"]): each["case"] for each in report["findings"]}
    again = {(each["check"], each["cause"], each["level"]): each["case"] for each in later["findings"]}
    assert any(names[cause] == again[cause] for cause in names.keys() & again.keys())


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([NAIVE, "edit/unique/*"], 1, "still failing"),
        ([REFERENCE, "edit/unique"], 0, "fixed"),
        ([REFERENCE, "control"], 0, "fixed"),
        ([REFERENCE, "edit/uniqe"], 2, "did you mean 'edit/unique'"),
        ([REFERENCE, "gone.yaml"], 2, "gone.yaml"),
        ([REFERENCE], 2, "name a case"),
        (["--exec", "exit 3", "control"], 2, "would not start"),
    ],
)
def test_replay_of_the_gates_cases(tmp_path, arguments, status, said):
    done = cli("replay", *arguments, cwd=tmp_path)
    assert done.returncode == status and said in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [(["--time", "nan"], "--time"), (["--corpus", "file/x"], "--corpus"), (["--tool", "bash"], "bash")],
)
def test_bad_options_are_named(tmp_path, options, said):
    (tmp_path / "file").touch()
    done = cli("fuzz", REFERENCE, *options, cwd=tmp_path)
    assert done.returncode == 2 and said in done.stderr and "Traceback" not in done.stderr


def test_a_handler_that_does_nothing_gets_no_pass(tmp_path):
    source = """
        from handlercheck import adapter

        @adapter("memory_20250818")
        def memory(world):
            yield lambda call: "ok"
    """
    status, report = fuzz(tmp_path, write(tmp_path / "idle.py", source))
    assert (status, report["stats"]["calls"]) == (2, 0)


def test_processes_and_workers_share_a_corpus_that_merges(tmp_path):
    status, local = fuzz(tmp_path, REFERENCE, "-n", 2, "--corpus", "a")
    (tmp_path / "report.json").rename(tmp_path / "a.json")
    with socket_worker() as spec:
        remote_status, remote = fuzz(tmp_path, REFERENCE, "--seed", 2, "--tx", spec, "--corpus", "b", seconds=6)
    assert (status, remote_status) == (0, 0)
    merged = cli("merge", "a.json", "report.json", "a", "b", "--corpus", "all", "--json", "all.json", cwd=tmp_path)
    assert merged.returncode == 0, merged.stderr
    names = [{path.name for path in entries(tmp_path / each)} for each in ("a", "b", "all")]
    assert all(names) and names[0] | names[1] == names[2]
    calls = json.loads((tmp_path / "all.json").read_text())["stats"]["calls"]
    assert calls == local["stats"]["calls"] + remote["stats"]["calls"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_campaign_that_is_stopped_leaves_its_findings_and_no_process(tmp_path, how):
    with subprocess.Popen(
        [sys.executable, "-m", "handlercheck", "fuzz", NAIVE, "--time", "100", "--corpus", "c", "--json", "r.json"],
        cwd=tmp_path,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        while not list(tmp_path.glob("c/failures/*.yaml")) and process.poll() is None:
            time.sleep(0.05)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
    for member in psutil.wait_procs(family, timeout=5)[1]:
        assert member.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([member], timeout=30)[1]
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["verdict"] == "unusable" and bool(report["findings"]) == (how == signal.SIGINT)
    assert cli("replay", NAIVE, "c", cwd=tmp_path).returncode == 1
