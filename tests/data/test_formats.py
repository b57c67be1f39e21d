"""Data as people save it."""

from decimal import Decimal

import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.spec.data import Each
from pagebinder.data.file import DataFile
from pagebinder.data.records import store_records
from pagebinder.data.values import read_whole

CLEAN = 'id,name,note\n007,Žofie,"a, b; ""c""\nd"\n008,Ed,\n'
ROWS = [{"id": "007", "name": "Žofie", "note": 'a, b; "c"\nd'}, {"id": "008", "name": "Ed", "note": ""}]
SEMICOLONS = 'id;name;note\n007;Žofie;"a, b; ""c""\nd"\n008;Ed;\n'


def saved(folder, content, kind="CSV", **options):
    (folder / "d").write_bytes(content.encode() if isinstance(content, str) else content)
    return DataFile("d", folder / "d", kind, **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        SEMICOLONS.replace(";", "\t").replace("b\t", "b;").encode("utf-16"),
        SEMICOLONS,
        'id, name, note\n007, Žofie, "a, b; ""c""\nd"\n008, Ed, \n',
        f"sep=;\r\n{SEMICOLONS}".encode("utf-8-sig"),
        f"\n{CLEAN}\n,,\n\x1a",
        ' id , name ,note,,\n007,Žofie,"a, b; ""c""\nd",,\n008,Ed,,,\n',
    ],
)
def test_a_csv_gives_the_same_rows_however_it_was_saved(content, tmp_path):
    assert read_whole(saved(tmp_path, content)) == ROWS


def test_a_code_page_is_never_guessed(tmp_path):
    assert read_whole(saved(tmp_path, CLEAN.encode("cp1250"), encoding="windows-1250")) == ROWS


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("CSV", CLEAN.encode("cp1250"), "is not utf-8: save it as UTF-8, or set data.encoding"),
        ("CSV", CLEAN.encode("utf-16-le"), "UTF-16 with no byte order mark"),
        ("CSV", b"PK\x03\x04secret", "is a workbook"),
        ("CSV", "a,b;c\nsecret,2;3\n", "may have ',' or ';' between its cells"),
        ("CSV", "a,b\n1,2\nsecret,3,4\n", "has 3 cells in line 3 and 2 names"),
        ("CSV", "a,b\nsecret\n", "has 1 cells in line 2 and 2 names"),
        ("CSV", "Report for May,,\na,b,secret\n", "its first row must name the columns"),
        ("CSV", "a,b,a\n", "has one name for columns 1 and 3"),
        ("CSV", 'a,b\n1,"secret\n2,3\n', "a quote that is stray or never closed"),
        ("CSV", "<!DOCTYPE html><title>Sign in, secret</title>", "is a web page"),
        ("CSV", "\n", "is empty"),
        ("JSON", '{"a": secret}', "is not JSON (invalid character (byte 6))"),
        ("JSON", '{"a": 1}\n{"a": "secret"}', "set data.format to JSONLines"),
        ("JSON", "[" * 100_000, "nested too deeply"),
        ("JSONLines", '{"a": 1}\n\n{secret', "is not JSON in line 3"),
        ("YAML", "a: [secret\nb: 1", "is not YAML in line 2"),
        ("YAML", "a: 1\na: secret", "a key in line 2 that is repeated"),
        (
            "YAML",
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "too much",
        ),
    ],
)
def test_what_cannot_be_read_is_named_without_its_values(kind, content, cause, tmp_path):
    with pytest.raises(ConversionError) as raised:
        read_whole(saved(tmp_path, content, kind))
    assert raised.value.reason == "DataInvalid" and cause in raised.value.message
    assert "secret" not in raised.value.message


AMOUNT = "12345678901234567890.10"


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        (
            "JSON",
            f'{{"r": {{"rows": [{{"k": "NO", "a": {AMOUNT}}}, {{"k": "007"}}, {{"k": "NO"}}]}}, "m": 6}}',
        ),
        ("YAML", f"r:\n  rows:\n  - {{k: NO, a: {AMOUNT}}}\n  - &x {{k: 007}}\n  - {{<<: *x, k: NO}}\nm: 6"),
    ],
)
def test_records_are_grouped_and_lose_no_digit(kind, content, tmp_path):
    file = saved(tmp_path, content.encode("utf-8-sig"), kind)
    records = store_records(file, Each(of="r.rows", group_by="k"), tmp_path / "records")
    found = [
        (n, c["rows"], c["data"]["m"], c["data"]["r"]["rows"][-2:]) for n, c in records.contexts(range(1, 9))
    ]
    last = [{"k": "007"}, {"k": "NO"}]
    assert found == [
        (1, [{"k": "NO", "a": Decimal(AMOUNT)}, {"k": "NO"}], 6, last),
        (2, [{"k": "007"}], 6, last),
    ]
    assert str(found[0][1][0]["a"]) == AMOUNT


@pytest.mark.parametrize(
    ("content", "each", "cause"),
    [
        ('{"a": []}', {}, "is no list: set each.of"),
        ('{"a": 1}', {"of": "a"}, "has no list at a"),
        ("[]", {}, "has no records"),
        ('[{"k": 1}, {}]', {"group_by": "k"}, "has nothing in the field k of row 2"),
    ],
)
def test_a_batch_needs_records(content, each, cause, tmp_path):
    with pytest.raises(ConversionError, match=cause):
        store_records(saved(tmp_path, content, "JSON"), Each(**each), tmp_path / "records")
