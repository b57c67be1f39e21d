import pytest
from pypdf import PdfReader

from pagebinder.pdf.quick_reader import QuickReader

OBJECTS = [
    b"<</Type/Catalog/Pages 2 0 R>>",
    b"<</Type /Pages\n/Kids []\n/Count 0>>",
    b"<</A [1 -2.5 .5 [true false] 2 0 R 7 0]/B<</C#20D /E/F()>>/G (plain >> text)>>",
    rb"<</Escaped (a \) b (c)) /Hex <FEFF0041> /Null null>>",
    b"<</Length 9>> stream\nendobj >>\nendstream",
    b"<</Length 7 0 R>>\nstream\nabc\nendstream",
    b"3",
    b"[/A 3]",
]


def document():
    pdf, table = b"%PDF-1.7\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(OBJECTS) + 1)
    for number, syntax in enumerate(OBJECTS, 1):
        table += b"%010d 00000 n \n" % len(pdf)
        pdf += b"%d 0 obj\n%b\nendobj\n" % (number, syntax)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(OBJECTS) + 1, len(pdf))
    return pdf + table + trailer


@pytest.mark.parametrize("number", range(1, len(OBJECTS) + 1))
def test_it_reads_what_pypdf_reads(number, tmp_path):
    (tmp_path / "a.pdf").write_bytes(document())
    ours, theirs = (
        QuickReader(document()).get_object(number),
        PdfReader(tmp_path / "a.pdf").get_object(number),
    )
    assert type(ours) is type(theirs)
    for name, found in (("ours", ours), ("theirs", theirs)):
        with (tmp_path / name).open("wb") as file:
            found.write_to_stream(file)
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
