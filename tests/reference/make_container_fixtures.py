"""Writes tests/fixtures/containers: small tables of questions and of predictions, in each binary container.

Needs pyarrow and xlwt. Usage: python make_container_fixtures.py FOLDER
"""

import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import xlwt

PASSAGE = "A café cat,\r\nand a “cat” in 1986."
HEADER = ["id", "context", "question", "answer", "answer_start"]
ROWS = [[12345678901, PASSAGE, "Who?", "cat", 20], [2, PASSAGE, "When?", "1986", 28]]


def write_arrow(folder):
    table = pa.table(dict(zip(HEADER, zip(*ROWS, strict=True), strict=True)))
    table = table.set_column(1, "context", table["context"].dictionary_encode())
    table = table.set_column(2, "question", table["question"].cast(pa.large_string()))
    table = table.set_column(4, "answer_start", table["answer_start"].cast(pa.float64()))
    table = table.append_column("image", pa.array([b"\xff\x00", None]))
    pyarrow.parquet.write_table(table, folder / "zstd.parquet", compression="zstd", row_group_size=1)
    pyarrow.feather.write_feather(table, folder / "lz4.feather", compression="lz4")
    swollen = pa.table({"context": ["c"], "question": ["?"], "notes": ["x" * 201_000_000]})
    pyarrow.parquet.write_table(swollen, folder / "swollen.parquet", compression="zstd")


def save_xls(file, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    book.save(file)


def write_xls(folder):
    save_xls(folder / "old.xls", {"Questions": [HEADER, *ROWS]})


def write_xlsx(folder):
    """Excel's own habits: a cover sheet, a hidden one, a title, bold runs, a reading guide, formulas, merged cells."""

    def text(cell, words):
        return f'<c r="{cell}" t="inlineStr"><is><t>{words}</t></is></c>'

    def sheet(rows, merged=""):
        cells = "".join(f'<row r="{number}">{row}</row>' for number, row in rows.items())
        return f"<worksheet><sheetData>{cells}</sheetData>{merged}</worksheet>"

    def header(number):
        return "".join(text(f"{letter}{number}", name) for letter, name in zip("BCDEF", HEADER, strict=True))

    questions = {
        1: text("A1", "My questions"),
        3: header(3),
        4: '<c r="B4"><v>1.2345678901E10</v></c><c r="C4" t="s"><v>0</v></c><c r="D4" t="s"><v>1</v></c>'
        '<c r="E4" t="str"><f>MID(C4,21,3)</f><v>cat</v></c><c r="F4"><f>21-1</f><v>20</v></c>',
        5: '<c r="B5"><v>2</v></c><c r="C5"/>' + text("D5", "When?") + "<c><v>1986</v></c><c><v>28</v></c>",
    }
    links = "".join(f'<Relationship Id="s{i}" Type="x/worksheet" Target="/xl/s{i}.xml"/>' for i in range(3))
    parts = {
        "_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "workbook.xml": '<workbook xmlns:r="r"><sheet name="Cover" r:id="s0"/>'
        '<sheet name="Old" state="hidden" r:id="s1"/><sheet name="Questions" r:id="s2"/></workbook>',
        "sharedStrings.xml": "<sst><si><r><t>A café </t></r><r><rPr><b/></rPr><t>cat</t></r>"
        "<r><t>,_x000D_\nand a “cat” in 1986.</t></r></si><si><t>Who?</t><rPh><t>hoo</t></rPh></si></sst>",
        "s0.xml": sheet({1: text("A1", "Read me")}),
        "s1.xml": sheet({1: header(1), 2: text("C2", "old") + text("D2", "Old?")}),
        "s2.xml": sheet(questions, '<mergeCells><mergeCell ref="C4:C5"/></mergeCells>'),
    }
    with zipfile.ZipFile(folder / "habits.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        for name, xml in parts.items():
            book.writestr(f"xl/{name}", xml)


def write_predictions(folder):
    wide = {"id": [12345678901, 2], "a": ["café", None], "a_confidence": [0.5, 0.25], "b": ["NA", "007"]}
    pyarrow.parquet.write_table(pa.table(wide), folder / "wide.parquet")
    best = [[{"text": "cat", "score": 0.75}, {"text": "a cat", "score": 0.25}], [{"text": "1986", "score": 1.0}]]
    nested = {"id": ["1", "2"], "predictions": best, "old": ["dog", "1902"]}
    pyarrow.feather.write_feather(pa.table(nested), folder / "nbest.feather")
    rows = [["My models"], [], list(wide), *zip(*wide.values(), strict=True)]
    books = {
        "wide.xls": {"Cover": [["Read me"]], "Answers": rows},
        "two_sheets.xls": {"Monday": rows, "Tuesday": rows},
        "clash.xls": {"Answers": [["id", "Predicted"], [1, "cat"], [1, "dog"]]},
    }
    for name, sheets in books.items():
        save_xls(folder / name, sheets)


if __name__ == "__main__":
    for write in (write_arrow, write_xls, write_xlsx, write_predictions):
        write(Path(sys.argv[1]))
