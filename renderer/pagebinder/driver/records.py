"""Renders a chunk of a batch. Each record is a conversion of its own, run in this process."""

import shutil
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pagebinder.batch.stored import Filled, Made, RecordsTask
from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.passwords import OWNER_KEY, USER_KEY
from pagebinder.contract.settings import Settings
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import ObjectName
from pagebinder.contract.spec.pdf import Encryption
from pagebinder.contract.steps import RECORDS_REPORT, Request, Secret
from pagebinder.data.filling import provide
from pagebinder.driver.local import LocalRun
from pagebinder.exchange import progress
from pagebinder.exchange.assets import ASSETS_FOLDER
from pagebinder.exchange.storage import load, save
from pagebinder.render.stage import render
from pagebinder.source.gather import Gatherer, Tools
from pagebinder.source.replay import Replay, load_answers
from pagebinder.workers.pool import OwnProcess

_RECORDS_SECRET = "record"


def render_records(file: Path, plan: Path, out: Path, secrets: Mapping[str, Secret]) -> None:
    task = load(file, RecordsTask)
    report: dict[str, Made] = {}
    pages = 0
    with closing(_Converter(task, plan / ASSETS_FOLDER, secrets)) as converter:
        for fingerprint, packed in task.records.items():
            with progress.muted():
                made = report[fingerprint] = converter.convert(
                    Filled.unpacked(packed), out / f"{fingerprint}.pdf"
                )
            progress.chunk_has(out.name, pages := pages + made.pages, is_finished=True)
    save(out / RECORDS_REPORT, report)


class _Converter:
    def __init__(self, task: RecordsTask, assets: Path, secrets: Mapping[str, Secret]) -> None:
        self._task = task
        self._assets = assets
        self._secrets = secrets
        self._spec = ConversionSpec.model_validate_json(task.spec)
        self._settings = Settings.from_environment().offline()
        self._answers = load_answers(assets)
        self._tools = Tools(is_kept=True)

    def close(self) -> None:
        self._tools.close()

    def convert(self, filled: Filled, target: Path, *, is_last_try: bool = False) -> Made:
        """Converts one record. A fault of its own is its outcome, and one of the machine's is raised."""
        try:
            with TemporaryDirectory(prefix="pagebinder-") as scratch:
                return self._convert(filled, Path(scratch), target)
        except ConversionError as error:
            # A page that has failed may have left the browser in any state.
            self._tools.close()
            problem = filled.scrubbed(Problem(error.reason, error.message))
            if error.reason == Reason.STORAGE_UNAVAILABLE or " could not start: " in error.message:
                raise ConversionError(error.reason, problem.message, error.transient) from None
            if error.transient and not is_last_try:
                return self.convert(filled, target, is_last_try=True)
            return Made(error=problem)

    def _convert(self, filled: Filled, scratch: Path, target: Path) -> Made:
        task, loader = self._task, Replay(self._settings, scratch, self._assets, self._answers)
        provide(filled.texts, task.places, loader)
        spec, secrets = self._with_password(filled.password)
        request = Request(spec, task.today, secrets=secrets, filled_url=task.source_url)
        run = LocalRun(request, self._settings, OwnProcess(scratch), scratch, None, lambda _: None, render)
        shutil.move(run.convert(Gatherer(loader, run.plan_folder, self._tools)), target)
        result, engine = run.status.result, run.status.engine
        assert result and engine
        return Made(
            result.pages, result.bytes, result.sha256, engine, [*map(filled.scrubbed, run.status.warnings)]
        )

    def _with_password(self, password: str | None) -> tuple[ConversionSpec, dict[str, Secret]]:
        """Gives the spec and the Secrets for a record. The spec's own password opens every record's file."""
        spec = self._spec
        if password is None:
            return spec, {**self._secrets}
        shared = spec.pdf.encryption or Encryption()
        given = self._secrets[shared.secret_ref.name].values if shared.secret_ref else {}
        own = Secret({USER_KEY: password, OWNER_KEY: given.get(OWNER_KEY) or given.get(USER_KEY, "")})
        encryption = shared.model_copy(update={"secret_ref": ObjectName(name=_RECORDS_SECRET)})
        pdf = spec.pdf.model_copy(update={"encryption": encryption})
        return spec.model_copy(update={"pdf": pdf}), {_RECORDS_SECRET: own}
