"""Whatever happens, the command gives a reason, a message that is true and a status, and no traceback."""

import json
import os
import resource
import signal
import subprocess
import time

import pytest

from tests.support.pdf import COMMAND, Pdf, convert, run_command
from tests.support.signals import heed_interrupts

ON_WEASYPRINT = ("--engine", "weasyprint", "--jobs", "1")


def failure(*arguments, html="<p>x", exit_status=1, **options):
    done = run_command("convert", "-", "--json", *arguments, input=html.encode(), **options)
    assert (done.returncode, b"Traceback" in done.stderr) == (exit_status, False), done.stderr.decode()
    status = json.loads(done.stdout)
    assert status["phase"] == "Failed"
    return f"{status['error']['reason']}: {status['error']['message']}", done.stderr.decode()


@pytest.mark.parametrize("html", ["<p>x", "<p>x<script>document.title = 1</script>"])
def test_a_browser_that_cannot_start_is_quoted(html, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text("#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n")
    browser.chmod(0o755)
    flags = ("--engine", "chromium", "--jobs", 1)
    pdf = convert(html, tmp_path, *flags, fails=True, env={"PAGEBINDER_CHROMIUM": str(browser)})
    assert pdf.status["error"]["reason"] == "RenderFailed"
    assert "could not start: libnss3.so: cannot open" in pdf.status["error"]["message"]


def test_a_missing_browser_is_named(tmp_path):
    environment = {"PAGEBINDER_CHROMIUM": str(tmp_path / "none")}
    error, _ = failure("-o", tmp_path / "out.pdf", "--engine", "chromium", env=environment)
    assert error.startswith("RenderFailed: Chromium was not found")


@pytest.mark.parametrize(
    ("module", "words"),
    [("weasyprint", "WeasyPrint could not start: no pango"), ("typer", "could not run: OSError: no pango")],
)
def test_a_broken_installation_is_named(module, words, tmp_path):
    advice = "print('Install it', flush=True)\n" if module == "weasyprint" else ""
    (tmp_path / f"{module}.py").write_text(f"{advice}raise OSError('no pango')")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    assert words in failure("-o", tmp_path / "out.pdf", *ON_WEASYPRINT, env={"PYTHONPATH": path})[0]


def test_rules_nested_too_deeply_are_named(tmp_path):
    html = f"<style>{'@media all {' * 3000}</style><p>x"
    assert "nested too deeply" in failure("-o", tmp_path / "out.pdf", *ON_WEASYPRINT, html=html)[0]


def test_wrong_usage_has_a_status_too(tmp_path):
    (tmp_path / "key").write_bytes(b"\xff")
    error, _ = failure("-o", tmp_path / "out.pdf", "--secret", f"a={tmp_path}", exit_status=2)
    assert error.startswith("InvalidSpec") and "not UTF-8" in error


def test_a_full_disk_names_the_pdf():
    error, _ = failure("-o", "/dev/full", *ON_WEASYPRINT)
    assert error == "StorageUnavailable: cannot write /dev/full: No space left on device"


@pytest.mark.parametrize("most_bytes", [0, 1500])
def test_no_room_for_temporary_files_is_not_blamed_on_the_engine(most_bytes, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    # Coverage could not save its data.
    environment = {"COVERAGE_PROCESS_CONFIG": "", "PYTHONDONTWRITEBYTECODE": "1"}
    error, _ = failure("-o", tmp_path / "out.pdf", *ON_WEASYPRINT, preexec_fn=limit, env=environment)
    assert error.startswith("StorageUnavailable: cannot write temporary files")


def test_an_unwritable_folder_is_noticed_before_any_work():
    # Not even root can make a file there.
    error, printed = failure("-o", "/proc/out.pdf", *ON_WEASYPRINT)
    assert error.startswith("StorageUnavailable: cannot write /proc/out.pdf")
    assert "Planning" not in printed


def test_closed_pipes_do_not_stop_the_pdf(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [COMMAND, "convert", "-", "-o", tmp_path / "out.pdf", "--json", *ON_WEASYPRINT]
    done = subprocess.run(command, input=b"<p>x", stdout=writing, stderr=writing, check=False)
    os.close(writing)
    assert (done.returncode, Pdf(tmp_path / "out.pdf").text) == (1, "x")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_gives_a_status_and_leaves_no_temporary_file(number, tmp_path):
    (tmp_path / "in.html").write_text("<p>Some words to lay out." * 5000)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [COMMAND, "convert", tmp_path / "in.html", "-o", tmp_path / "out.pdf", "--json", *ON_WEASYPRINT],
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=heed_interrupts,
    ) as process:
        # Until the engine has made its own folder.
        while process.poll() is None and not any(scratch.glob("*/pagebinder-*")):
            time.sleep(0.02)
        os.killpg(process.pid, number)
        printed, errors = process.communicate()
    assert (process.returncode, b"Traceback" in errors) == (128 + number, False)
    assert number.name in json.loads(printed)["error"]["message"]
    assert list(scratch.iterdir()) == []
