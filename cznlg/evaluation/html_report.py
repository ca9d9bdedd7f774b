"""The slot check as one HTML file."""

from typing import TYPE_CHECKING

from ..errors import InputError
from .highlight import highlight, templates

if TYPE_CHECKING:
    from .report import Report

# Every row with a finding is shown. All the others of a large corpus would only stall a browser.
MAX_CLEAN_ROWS = 1000


def html_report(report: "Report", title: str) -> str:
    if (domain := report.domain) is None:
        raise InputError("Only a report with its domain can be highlighted.")
    flagged = {finding.row for finding in report.check.findings}
    pairs = list(zip(report.rows, report.texts, strict=True))
    faulty = [(row, text) for row, text in pairs if row.number in flagged]
    clean = [(row, text) for row, text in pairs if row.number not in flagged]
    page = templates().get_template("report.html")
    return page.render(
        title=title,
        report=report,
        lang=domain.lexicon.lang,
        faulty=[(row, highlight(domain, row.mr, text)) for row, text in faulty],
        clean=[(row, highlight(domain, row.mr, text)) for row, text in clean[:MAX_CLEAN_ROWS]],
        clean_count=len(clean),
    )
