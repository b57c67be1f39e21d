import json
import os
import subprocess
from functools import cache
from pathlib import Path

import pytest

from tests.merge.documents import report
from tests.support.pdf import convert

INSTALLER = Path(__file__).parents[2] / "hack" / "install-verapdf"


@pytest.fixture(scope="session")
def converted(tmp_path_factory):
    """The report, cut, with contents, page numbers and a watermark. Each is made once."""
    folder = tmp_path_factory.mktemp("report")
    source = report(folder)

    @cache
    def make(engine, variant, *flags):
        fields = {"pdf__variant": variant, "pdf__watermark__text": "DRAFT", "chunking__pages": 3}
        if variant != "PDF/A-2b":
            fields["pdf__attachments"] = "[{url: data.csv, relationship: Data}]"
        if variant == "PDF/A-3b":
            fields["pdf__tagged"] = "true"
        return convert(source, folder, "--engine", engine, "--toc", "--page-numbers", *flags, **fields)

    return make


@pytest.fixture(scope="session")
def verapdf():
    program = subprocess.run([INSTALLER], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()

    def validate(*paths):
        """By file: the profile that it claims, and the rules that it breaks."""
        environment = {**os.environ, "JAVA_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
        done = subprocess.run([program, "--format", "json", *paths], capture_output=True, env=environment)
        return {
            Path(job["itemDetails"]["name"]): (
                result["profileName"].split()[0],
                [rule["description"] for rule in result["details"]["ruleSummaries"]],
            )
            for job in json.loads(done.stdout)["report"]["jobs"]
            for result in job["validationResult"]
        }

    return validate
