"""Writing small workbooks for tests."""

import zipfile

from openpyxl import Workbook


def write_xlsx(path, merged=(), **tabs):
    book = Workbook()
    book.remove(book.active)
    for name, table in tabs.items():
        tab = book.create_sheet(name)
        for row in table:
            tab.append(row)
        for span in merged:
            tab.merge_cells(span)
    book.save(path)


def ods_cell(value, attributes='office:value-type="string"'):
    if isinstance(value, int):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    text = f"<table:table-cell {attributes}><text:p>{value}</text:p></table:table-cell>"
    return text if value else "<table:table-cell/>"


def write_ods(path, table, before=""):
    write_ods_rows(path, [map(ods_cell, row) for row in table], before)


def write_ods_rows(path, rows, before=""):
    filler = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(r)}{filler}</table:table-row>" for r in rows)
    body += f'<table:table-row table:number-rows-repeated="1048000">{filler}</table:table-row>'
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text", "manifest")
    )
    spaces += (
        ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Cards">'
            f"{before}{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
