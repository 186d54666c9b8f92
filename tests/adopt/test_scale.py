import contextlib
import json
import re
from pathlib import Path

import pytest
from adopt.helpers import NAIVE, invoke, report_of, socket_worker

# Not `result`, whose case for a FIFO only waits for this handler's hang.
RUN = "run naive.py --contract edit --contract containment --contract durability --contract retention"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scale")
    (folder / "naive.py").write_text(NAIVE)
    with contextlib.chdir(folder):
        invoke(RUN, "-n", 1, "--json", "serial.json", status=1)
        for index in (1, 2, 3):
            invoke(RUN, "--shard", f"{index}/3", "--json", f"{index}.json")
    return folder


@pytest.fixture(autouse=True)
def _inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


def load(name):
    return json.loads(Path(name).read_text())


def substance(report):
    cases = [case | {"seconds": 0} for case in report["cases"]]
    # Which of several parallel edits is lost is the handler's own chance.
    findings = [each | {"saw": ""} if "parallel" in each["case"] else each for each in report["findings"]]
    return [*(report[key] for key in ("verdict", "problems")), *cases, *findings, *report["gaps"], *report["contracts"]]


def test_serial_parallel_and_sharded_runs_agree():
    serial = load("serial.json")
    assert len(serial["findings"]) > 5 and serial["gaps"]
    assert substance(report_of(RUN, "-n", 3, status=1)) == substance(serial)
    assert substance(report_of("merge 3.json 1.json 2.json", status=1)) == substance(serial)


def test_shards_share_the_cases_out():
    shares = [len(load(f"{index}.json")["cases"]) for index in (1, 2, 3)]
    assert sum(shares) == len(load("serial.json")["cases"])
    assert min(shares) > sum(shares) / 4


def test_workers_on_loopback_agree():
    with socket_worker() as remote:
        assert substance(report_of(RUN, "--tx", remote, "--tx", "popen", status=1)) == substance(load("serial.json"))


def test_a_worker_that_is_gone_makes_the_run_unusable():
    with socket_worker() as remote:
        pass
    assert re.match(r"worker socket=.*refused", report_of(RUN, "--tx", remote, status=2)["problems"][0])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ("1.json 3.json", "no report for shard 2/3"),
        ("1.json 2.json 2.json", "shard 2/3 is given 2 times"),
        ("1.json 2.json 3.json serial.json", "different numbers of shards"),
        ("1.json 2.json absent.json", "absent.json: cannot read it"),
        ("1.json naive.py", "naive.py: not valid JSON"),
    ],
)
def test_merge_refuses_what_is_not_the_whole(files, message):
    assert message in report_of(f"merge {files}", status=2)["problems"][0]


@pytest.mark.parametrize(("key", "value"), [("plan", {"memory": {}}), ("subject_version", "v2"), ("suite", "0.0.1")])
def test_merge_refuses_a_shard_of_another_run(key, value):
    other = load("3.json")
    other["about"][key] = value
    Path("other.json").write_text(json.dumps(other))
    assert "the reports come from different" in invoke("merge 1.json 2.json other.json", status=2)


def test_a_shard_that_never_started_makes_the_whole_unusable():
    invoke("run absent.py --shard 3/3 --json failed.json", status=2)
    assert "there is no adapter file" in invoke("merge 1.json 2.json failed.json", status=2)


def test_merge_judges_the_shards_baseline_on_the_whole():
    invoke("merge 1.json 2.json 3.json --baseline known.toml --update-baseline", status=0)
    Path("sound.py").write_text("from handlercheck.fixtures.reference.memory import memory")
    for index in (1, 2):
        invoke(f"run sound.py --contract edit --shard {index}/2 --baseline known.toml --json s{index}.json", status=0)
    states = {(each["contract"], each["state"]) for each in report_of("merge s1.json s2.json", status=1)["baseline"]}
    assert ("edit", "stale") in states and ("containment", "idle") in states


def test_merge_does_not_write_over_its_input():
    assert "would replace an input" in invoke("merge 1.json 2.json 3.json --json 1.json", status=2)
    assert load("1.json")["cases"]


@pytest.mark.parametrize("option", ["--shard 0/3", "--shard 4/3", "--shard 2", "--tx host", "--tx 999*popen"])
def test_a_malformed_share_is_refused(option):
    assert option.split()[0] in report_of(f"{RUN} {option}", status=2)["problems"][0]
