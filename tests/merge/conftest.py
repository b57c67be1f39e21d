from functools import cache

import pytest

from tests.merge.documents import report
from tests.support.pdf import convert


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
