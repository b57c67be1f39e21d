"""Writes a folder of files, and binds it as a user would."""

import json
from itertools import count

from tests.support.pdf import convert

_numbers = count()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def bind(tmp_path, source, /, *flags, fails=False, env=None, **spec):
    """`source` is files by their names, a path or a URL. The keywords are the spec's fields."""
    if isinstance(source, dict):
        source = write(tmp_path / "book", source)
    file = tmp_path / f"spec-{next(_numbers)}.json"
    file.write_text(json.dumps(spec))
    return convert(source, tmp_path, "--spec", file, *flags, fails=fails, env=env)


def error_of(tmp_path, source, /, *flags, **spec):
    error = bind(tmp_path, source, *flags, fails=True, **spec).status["error"]
    return f"{error['reason']}: {error['message']}"


def parts(*names):
    return [{"url": name} if isinstance(name, str) else name for name in names]


def page(title, body="", head=""):
    return f'<!doctype html><html lang="en"><title>{title}</title>{head}<h1>{title}</h1>{body}'


def sheets(name, number):
    """A page's further sheets, each with one word."""
    return "".join(f'<p style="break-before: page">{name}{index}</p>' for index in range(2, number + 1))


def targets(pdf):
    """For each page with links: where they lead, as an address or a page's index."""
    found = ([to if isinstance(to, str) else to[0] for _, to in links] for links in pdf.links)
    return {index: own for index, own in enumerate(found) if own}


def lines(pdf):
    """For each page. poppler may or may not see the spaces in "1 / 5"."""
    return [[line.replace(" / ", "/") for line in own] for own in pdf.lines]


def outline(pdf):
    return [entry[:3] for entry in pdf.outline]
