import codecs
import io
import json
import subprocess
import sys
import unicodedata

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg.corpora import Row, files, read_lines, read_outputs, read_rows, read_table, write_rows
from cznlg.errors import InputError
from cznlg.meaning import parse_mr

A, B = "inform(name=Šárka,area=Třebíč)", "?request(area)"
PAIRS = [(A, "Šárka, ta je v Třebíči."), (B, "Kde?")]
CSV = f'mr,text\n"{A}","{PAIRS[0][1]}"\n{B},Kde?\n'
SEMICOLONS = f"mr;text\n{A};{PAIRS[0][1]}\n{B};Kde?\n"
TSV = SEMICOLONS.replace(";", "\t")
RECORDS = [{"da": mr, "text": text} for mr, text in PAIRS]


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def workbook(rows, edit=lambda sheet: None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(data)
    return data.getvalue()


def pairs(rows):
    return [(str(row.mr), row.text) for row in rows]


LAYOUTS = {
    "csv": CSV,
    "czech excel": SEMICOLONS.replace("\n", "\r\n").encode("cp1250"),
    "excel utf-8": codecs.BOM_UTF8 + SEMICOLONS.encode(),
    "excel unicode text": TSV.replace("\n", "\r\n").encode("utf-16"),
    "big endian": codecs.BOM_UTF16_BE + TSV.encode("utf-16-be"),
    "old mac": CSV.replace("\n", "\r"),
    "combining accents": unicodedata.normalize("NFD", CSV),
    "title and empty rows": "Hotely, verze 2;\n;\n" + SEMICOLONS.replace("\n", "\n;\n\n"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "header case": SEMICOLONS.replace("mr;text", " DA ;Věta"),
    "unknown MR column": SEMICOLONS.replace("mr;", "vstup;"),
    "empty columns": "".join(f";{line};;\n" for line in SEMICOLONS.splitlines()),
    "no header": TSV.partition("\n")[2],
    "json": json.dumps(RECORDS, indent=1),
    "wrapped json": json.dumps({"data": RECORDS}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "rnnlg": "####\n# Notice\n" + json.dumps([[*pair, "baseline"] for pair in PAIRS]),
    "xlsx": workbook([["Hotely"], [], ["MR", "Text"], PAIRS[0], [], PAIRS[1]]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rows(save, layout):
    rows = read_rows(save(LAYOUTS[layout]))
    assert pairs(rows) == PAIRS
    assert [row.number for row in rows] == [1, 2]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.text("aZ(=áčďéěíňóřšťúůýžČŘŠŽ„“–€", min_size=1, max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]),
)
def test_even_the_shortest_czech_file_is_decoded_right(text, encoding):
    text = f"U {text} je"
    data = text.encode(encoding)
    # A few Windows-1250 letter pairs are also valid UTF-8, which then wins.
    is_utf8 = encoding == "cp1250" and data.decode(errors="ignore").encode() == data
    assert files.decode(data, "file", "cs") == (data.decode() if is_utf8 else text)


def test_an_english_file_is_read_as_english_excel_saved_it(save):
    path = save("mr,ref\nprice[£20],Crème for £20\n".encode("cp1252"))
    assert read_rows(path, lang="en")[0].text == read_rows(path)[0].text == "Crème for £20"


def test_a_known_language_picks_its_own_code_page(save):
    path = save("mr,text\nhello(),Добрый день\n".encode("cp1251"))
    assert read_rows(path, lang="ru")[0].text == "Добрый день"


def test_an_accent_far_into_a_file_is_still_decoded(save):
    path = save(
        ("mr,text\n" + "hello(),Ahoj\n" * 30_000 + "hello(),Dobrý večer\n").encode("cp1250")
    )
    assert read_rows(path)[-1].text == "Dobrý večer"


def test_dashes_and_excels_truth_values_in_slot_columns_are_understood(save):
    rows = read_rows(save("name;wifi;psč;text\n-;-;-;\nDuha;PRAVDA;-;A.\nDuha;FALSE;011 00;B.\n"))
    assert [str(row.mr) for row in rows] == [
        "inform(name=Duha,wifi=yes)",
        "inform(name=Duha,wifi=no,psč='011 00')",
    ]
    with pytest.raises(InputError, match="row 1: the column cena holds the spreadsheet error"):
        read_rows(save("cena;text\n#DIV/0!;A.\n"))


def test_a_list_of_references_gives_a_row_for_each(save):
    path = save('{"concept_set": "dog_N#run_V", "scene": ["A dog runs.", "Dogs run."]}\n')
    assert pairs(read_rows(path)) == [("dog#run", "A dog runs."), ("dog#run", "Dogs run.")]


def test_either_of_tgens_two_files_reads_both(save):
    das, texts = save(f"{A}\n{B}\n", "dev-das.txt"), save("Jedna.\nDvě.\n", "dev-text.txt")
    assert pairs(read_rows(das)) == pairs(read_rows(texts)) == [(A, "Jedna."), (B, "Dvě.")]
    save("Jedna.\nPrvní.\n\nDvě.\n\n", "dev-text.txt")
    assert pairs(read_rows(das)) == [(A, "Jedna."), (A, "První."), (B, "Dvě.")]
    save("Jedna.\nDvě.\nTři.\n", "dev-text.txt")
    with pytest.raises(InputError, match=r"2 MRs, but .* 3 texts"):
        read_rows(das)


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n\n{B}\n",
        f"MR\n{A}\n{B}",
        f'"{A}"\n{B}\n',
        f"name[Šárka], area[Třebíč]\n{B}\n",
        json.dumps([A, B]),
    ],
)
def test_mrs_alone_are_enough_where_no_text_is_needed(save, content):
    assert pairs(read_rows(save(content), need_text=False)) == [(A, ""), (B, "")]
    with pytest.raises(InputError, match="no texts"):
        read_rows(save(content))


def test_the_end_of_a_malformed_mr_is_not_taken_for_a_text(save):
    with pytest.raises(InputError, match="row 1: malformed MR"):
        read_rows(save("name[A], food[Thai\n"), need_text=False)


def test_a_column_for_each_slot_keeps_numbers_as_typed(save):
    path = save(
        "ID;Act;Phone;target;Text\n1;;0221 456;Praha (hl. n.);Ano.\n"
        "2;?request;?;;Číslo?\n3;Goodbye;;;Nashle.\n"
    )
    assert [str(row.mr) for row in read_rows(path)] == [
        "inform(phone='0221 456',target='Praha (hl. n.)')",
        "?request(phone)",
        "goodbye()",
    ]


def test_a_workbook_is_read_as_it_is_shown(save):
    def edit(sheet):
        sheet["A2"].number_format = r"000\ 00"
        sheet.merge_cells("B2:B3")

    rows = [["postcode", "phone", "text"], [1001, 221456789.0, "A"], ["007", None, "B"]]
    assert [str(row.mr) for row in read_rows(save(workbook(rows, edit)))] == [
        "inform(postcode='010 01',phone=221456789)",
        "inform(postcode=007,phone=221456789)",
    ]


@pytest.mark.parametrize(
    ("number", "number_format", "value"),
    [
        (1200, r'#,##0\ "Kč";[Red]\-#,##0\ "Kč"', "1200 Kč"),
        (1200, r"_-* #,##0.00\ [$Kč-405]_-;\-0", "1200 Kč"),
        (20, '"£"#,##0', "£20"),
        (0.07, "0%", "7%"),
        (3.5, "General", "3.5"),
        (221456789, r"[<=99999]###\ ##;###\ ###\ ###", "221 456 789"),
    ],
)
def test_a_number_keeps_the_unit_it_was_typed_with(save, number, number_format, value):
    def edit(sheet):
        sheet["A2"].number_format = number_format

    (row,) = read_rows(save(workbook([["price", "text"], [number, "A"]], edit)))
    assert row.mr.items[0].value == value


def test_any_table_is_read_without_knowing_its_columns(save):
    table = read_table(save("Ceník;;\nkód;cena;\n007;1,50;\n\n008;2,00;\n"))
    assert (table.columns, table.rows) == (("kód", "cena"), (("007", "1,50"), ("008", "2,00")))
    assert read_table(save('[{"n": 1.50}]')).rows == (("1.50",),)


def second_sheet(sheet):
    sheet.parent.copy_worksheet(sheet)


BAD = {
    "is empty": b"",
    "data.csv is empty": " \n\n",
    "has no rows": "mr,text\n",
    "is not text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "row 1: the header has 2 columns, but the row has 3": f"mr,text\n{A},Text\n",
    "row 3: the header has 2 columns, but the row has 1": CSV + "goodbye()\n",
    "row 3: a quoted cell is not closed": CSV + 'goodbye(),"Ahoj\n',
    "row 3: malformed MR": CSV + "goodbye(,Ahoj\n",
    "row 3: the MR is empty": CSV + ",Ahoj\n",
    "2 columns are called text": "mr,text,Text\na(),b,c\n",
    "has no MRs": "text\nAhoj\n",
    "none of the columns vstup, výsledek": "vstup,výsledek\nx,y\n",
    "2 tokens, but 1 lemmas and 2 tags": "mr,text,lemmas,tags\na(),Ano.,ano,T Z\n",
    "line 2, column 7: malformed JSON": '{"mr": "a()", "text": "b"}\n{"mr":}',
    "the key 'mr' twice": '{"mr": "a()", "mr": "b()"}',
    "nested too deeply": "[" * 100_000,
    "not a readable .xlsx": LAYOUTS["xlsx"][:500],
    "save it as .xlsx": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "B2 has no saved result": workbook([["mr", "text"], [B, "=A1"]]),
    "B2 holds the error #N/A": workbook([["mr", "text"], [B, "#N/A"]]),
    "a table in each of the sheets": workbook([["mr", "text"], *PAIRS], second_sheet),
    "the limit is 5,000,000 cells": workbook([["mr"]], lambda sheet: sheet.cell(10**6, 99, "x")),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(save, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_rows(save(BAD[cause]))
    assert "data.csv" in str(error.value)


def test_missing_files_folders_and_huge_files_are_refused(save, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no such file"):
        read_rows(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_rows(tmp_path)
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read_rows(save(CSV))


def test_lines_keep_their_count(save):
    assert read_lines(save("a\r\n\r\nb\u2028c\r\n\r\n")) == ["a", "", "b\u2028c", ""]


def test_a_csv_comes_from_standard_input_without_heavy_imports():
    script = (
        "import sys; from cznlg.corpora import read_rows; "
        "print(len(read_rows('-')), {'pandas', 'pooch', 'openpyxl'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], input=CSV.encode(), capture_output=True)
    assert run.stdout.strip() == b"2 set()"


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl"])
def test_written_rows_are_read_back(tmp_path, suffix):
    path = tmp_path / f"rows{suffix}"
    rows = [
        Row(parse_mr('inform(name="A, \\"B\\"")'), '=A, "B"; ž', 1, str(path), "X-name"),
        Row(parse_mr("dog#run"), "Ano.", 2, str(path), analysis=(("ano", "T"), (".", "Z"))),
    ]
    write_rows(path, rows)
    assert read_rows(path) == rows


def test_a_written_cell_is_never_a_formula(tmp_path):
    write_rows(tmp_path / "rows.csv", [Row(parse_mr(B), "=1+1")])
    assert f"{B}, =1+1" in (tmp_path / "rows.csv").read_text(encoding="utf-8")


ROWS = [Row(parse_mr(mr), "text", number, "test.csv") for number, mr in enumerate([A, B, A], 1)]


def test_an_output_for_each_row_has_that_row_as_its_reference(save):
    outputs = read_outputs(save("jedna, dvě\n\ntři\n"), ROWS)
    assert outputs.texts == ["jedna, dvě", "", "tři"]
    assert outputs.groups == [(row,) for row in ROWS]
    assert read_outputs(save("\n\n\n"), ROWS).texts == ["", "", ""]


@pytest.mark.parametrize(
    "content",
    [
        "jedna\n\n",
        f"MR\toutput\r\r\n{A}\tjedna\r\r\n{B}\t\r\r\n",
        f"inform(area=Třebíč,name=Šárka)\tjedna\n{B}\t\n",
        '{"text": "jedna", "ok": true, "mentions": [{}]}\n{"text": "", "ok": false}\n',
    ],
)
def test_an_output_for_each_mr_has_all_its_rows_as_references(save, content):
    outputs = read_outputs(save(content), ROWS)
    assert outputs.texts == ["jedna", ""]
    assert outputs.groups == [(ROWS[0], ROWS[2]), (ROWS[1],)]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("a\nb\nc\n\n\n", ["a", "b", "c"]),
        ("\na\n\nb\n\nc\n", ["a", "b", "c"]),
        ("a\n\nb\n\nc\n\n", ["a", "b", "c"]),
        ("\n\nc\n\n", ["", "", "c"]),
    ],
)
def test_surplus_empty_lines_among_outputs_are_passed_over(save, content, texts):
    assert read_outputs(save(content), ROWS).texts == texts


def test_empty_lines_that_can_be_read_in_two_ways_are_an_error(save):
    with pytest.raises(InputError, match="2 of them empty"):
        read_outputs(save("a\n\nc\n\n"), ROWS)


def test_a_wrong_number_of_outputs_is_an_error_with_both_counts(save):
    with pytest.raises(InputError, match=r"4 outputs, but test\.csv has 3 rows and 2 distinct"):
        read_outputs(save("a\nb\nc\nd\n"), ROWS)


def test_outputs_for_other_mrs_are_an_error(save):
    with pytest.raises(InputError, match=r"row 1 is for \?request"):
        read_outputs(save(f"MR\toutput\n{B}\tb\n{A}\ta\n"), ROWS)


@pytest.mark.parametrize(
    ("cell", "text", "value"),
    [
        ("222333444.0", "", "222333444"),
        ("3.0", "Má 3 pokoje.", "3"),
        ("10.0", "Má verzi 10.0.", "10.0"),
        ("4.0", "", "4.0"),
        ("104.0", "", "104.0"),
        ("12.05", "", "12.05"),
    ],
)
def test_a_whole_number_saved_as_a_float_loses_its_point(tmp_path, cell, text, value):
    (tmp_path / "rows.csv").write_text(f"name,size,text\nAnanta,{cell},{text}\n", "utf-8")
    [row] = read_rows(tmp_path / "rows.csv", need_text=False)
    assert row.mr.items[1].value == value
