import gzip
import io
import zipfile

import pytest

from app.errors import InvalidError
from app.formats.axelrod import read_axelrod
from app.formats.cost_csv import read_cost_csv
from app.formats.decoding import decode
from app.formats.nfg import read_nfg
from app.formats.tntp import read_tntp

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16"]


def workbook():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return file.getvalue()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "name", ["é", "Zoë", "Müller", "François", "O’Brien", "Šárka Weiß", "Þórður"]
)
def test_a_short_file_with_few_accents(name, encoding):
    text, notes = decode(f"{name}\r\nAda\rAlan".encode(encoding))
    assert text == f"{name}\nAda\nAlan"
    assert ["Windows-1252" in note for note in notes] == [True] * (encoding == "cp1252")


@pytest.mark.parametrize("text", ["name,id\nИван,1001\nAda,1002", "王伟", "Nguyễn Thị"])
def test_unicode_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == decode(f"\ufeff{text}".encode("utf-16-be")) == (text, [])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_reader_decodes(encoding):
    assert read_cost_csv("é,b\n5,6".encode(encoding))["game"]["actions"] == ["é", "b"]
    game = 'NFG 1 R "" {"a" "b"} {{"é"} {"z"}} 1 2'
    assert read_nfg(game.encode(encoding))["game"]["actions"] == [["é"], ["z"]]
    assert read_tntp("~ München\n1 2 0 0 3 ;".encode(encoding), "1", "2")["costs"] == [3]
    machine = '{"four_vector": [1, 0, 1, 0]}'
    assert read_axelrod(machine.encode(encoding)) == read_axelrod(machine.encode())


def test_a_given_encoding_is_the_only_one_tried():
    assert decode("Ã©".encode("cp1252"), "cp1252") == ("Ã©", [])
    assert decode("é".encode("utf-16-le"), "utf-16") == ("é", [])
    with pytest.raises(InvalidError, match="not text in UTF-8:"):
        decode("é".encode("cp1252"), "utf-8")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook(), "a workbook, such as .xlsx"),
        (gzip.compress(b"Ada", mtime=0), "not text"),
        (b"{\\rtf1\\ansi Ada}", "a document"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"Ada \x81", "not text in UTF-8 or CP1252"),
        ("Ada".encode("utf-16")[:-1], "not text"),
    ],
    ids=range(6),
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(InvalidError, match=cause):
        decode(data)
