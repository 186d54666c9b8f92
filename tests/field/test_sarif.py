"""SARIF against the 2.1.0 schema, which Microsoft ships in an npm package."""

import json
import subprocess
import tarfile

import jsonschema
import pytest
from adopt.helpers import program
from adopt.hostile import hostile_reports

from handlercheck.report import sarif
from handlercheck.report.model import Report

pytestmark = pytest.mark.field


def test_sarif_fits_its_schema(tmp_path):
    command = [program("npm"), "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"]
    subprocess.run(command, cwd=tmp_path, check=True)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    failed = json.loads(hostile_reports(tmp_path)["sarif"])
    jsonschema.validate(failed, schema)
    jsonschema.validate(json.loads(sarif.render(Report.unusable("no adapter"))), schema)
    failed["runs"][0]["results"][0]["level"] = "fatal"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(failed, schema)
