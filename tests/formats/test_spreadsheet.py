import csv
from itertools import count, islice

import pytest

from app.formats.spreadsheet import csv_line, csv_lines


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "-1", "@x", "\tx", "\rx", "  =1"])
def test_text_stays_text_and_numbers_stay_numbers(name):
    lines = map(csv_line, [[name, "score", "wins"], [name, -1.5, None]])
    assert list(csv.reader(lines)) == [[f"'{name}", "score", "wins"], [f"'{name}", "-1.5", ""]]


def test_no_formula_starts_where_semicolons_separate_cells():
    assert csv_line(["a;=1+1"]) == "a;'=1+1\r\n"


def test_rows_stream_after_one_byte_order_mark_and_ordinary_text_is_untouched():
    lines = csv_lines(['tit-for-tat, "é"'], ([number] for number in count()))
    assert list(islice(lines, 3)) == ['\ufeff"tit-for-tat, ""é"""\r\n', "0\r\n", "1\r\n"]
