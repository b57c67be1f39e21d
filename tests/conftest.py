import json
import os
import subprocess
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[1] / "hack" / "install-verapdf"


@pytest.fixture(scope="session")
def verapdf():
    program = subprocess.run([INSTALLER], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()

    def validate(*paths, flavour="0"):
        """By file: the profile that it claims or the `flavour`, and the rules that it breaks."""
        environment = {**os.environ, "JAVA_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
        done = subprocess.run(
            [program, "--format", "json", "--flavour", flavour, *paths], capture_output=True, env=environment
        )
        return {
            Path(job["itemDetails"]["name"]): (
                result["profileName"].split()[0],
                [rule["description"] for rule in result["details"]["ruleSummaries"]],
            )
            for job in json.loads(done.stdout)["report"]["jobs"]
            for result in job["validationResult"]
        }

    return validate
