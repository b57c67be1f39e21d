import logging
import os
import sys
import tempfile
from pathlib import Path

from pagebinder_operator import logs
from pagebinder_operator.jobs.task import POD_SECRET_FILE, POD_SECRET_FOLDER, PodSecret
from pagebinder_operator.worker.work import Work

log = logging.getLogger("pagebinder_operator.worker")


def main() -> int:
    pod_secret = PodSecret.model_validate_json(Path(POD_SECRET_FOLDER, POD_SECRET_FILE).read_bytes())
    os.environ.update(pod_secret.environment)
    logs.configure()
    logs.conversion.set(pod_secret.conversion)
    failure = Work(pod_secret, Path(tempfile.mkdtemp())).do()
    if not failure:
        log.info("done")
        return 0
    log.error("%s: %s", failure.reason, failure.message)
    Path("/dev/termination-log").write_text(failure.bounded(), encoding="utf-8")
    return 1


if __name__ == "__main__":
    status = main()
    sys.stderr.flush()
    # Taking a laid-out document apart object by object takes seconds, and the pod ends anyway.
    os._exit(status)
