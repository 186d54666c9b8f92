import os
import subprocess
import sys
from pathlib import Path

import pytest
from confine.machines import REPOSITORY, as_ordinary_user

HERE = Path(__file__)
# These test the runner, which is the same for every user.
RELEVANT = "not (lost_subject or standard_streams or same_findings)"


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
@pytest.mark.parametrize("module", sorted({path.name for path in HERE.parent.glob("test_*.py")} - {HERE.name}))
def test_the_same_holds_for_an_ordinary_user(module):
    pytest_argv = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", RELEVANT]
    argv = [*as_ordinary_user(), *pytest_argv, HERE.with_name(module)]
    ran = subprocess.run(argv, cwd=REPOSITORY, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
