"""Write the report: run each figure's query, and fill the page."""

import json
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import polars.selectors as cs
import vl_convert
from markupsafe import Markup

from altlexdb.errors import AltlexError
from altlexdb.exports.destination import replacing
from altlexdb.readers.files import StrPath
from altlexdb.reporting.contents import FOLDER, OVERVIEW, SECTIONS, Figure, Section
from altlexdb.reporting.marks import passages
from altlexdb.reporting.templates import PALETTE, TEMPLATES
from altlexdb.store.connection import Connection, Database, database_path, reading
from altlexdb.store.rows import require_corpus

MAX_CORPORA = 16
MAX_CORPUS_NAME = 200
MAX_CELL_CHARACTERS = 400
MAX_PASSAGE_CHARACTERS = 1500
# With the chart library's 0.9 MB and the page around them, the figures stay under 10 MB.
MAX_FIGURE_BYTES = 8_000_000
# The charts are written for this version's grammar.
_VEGA_LITE = "6.4"
_EXPORTS = "window.vegaEmbed = vegaEmbed;"


@dataclass(frozen=True)
class _Panel:
    """A figure with the rows of one corpus."""

    section: str
    corpus: str | None
    figure: Figure
    rows: pl.DataFrame


def report(path: StrPath, corpus: str | None = None, *, db: Database = None) -> pl.DataFrame:
    """Write one HTML page, which works offline, about the store or one corpus.

    Returns each figure's `section`, `corpus`, `figure`, `rows` and `sql`.
    """
    if Path(path).is_dir():
        raise AltlexError(f"{path} is a folder; name the file to write, such as report.html")
    with replacing(Path(path), db) as scratch, reading(db) as con, ThreadPoolExecutor(4) as threads:
        if corpus is not None:
            require_corpus(con, corpus)
        corpora = {section: _corpora(con, section, corpus) for section in SECTIONS}
        results: dict[str, Future[pl.DataFrame]] = {}
        for section, names in corpora.items():
            for figure in section.figures:
                if names and figure.query not in results:
                    results[figure.query] = threads.submit(_rows, con.cursor(), figure.sql(names[:MAX_CORPORA]))
        # Bundling takes a second, which the queries put to use.
        library = vl_convert.javascript_bundle(_EXPORTS, _VEGA_LITE) if results else ""
        overview = _Panel("Overview", corpus, OVERVIEW, _rows(con.cursor(), OVERVIEW.sql(_alone(corpus))))
        panels = [overview] + [
            _Panel(section.title, name, figure, rows)
            for section, names in corpora.items()
            for name in names[:MAX_CORPORA]
            for figure in section.figures
            if (rows := results[figure.query].result().filter(corpus=name)).height
        ]
        drawn: dict[str, dict[str | None, list[Markup]]] = {}
        for panel in panels:
            markup = _draw(con, panel, MAX_FIGURE_BYTES // len(panels))
            drawn.setdefault(panel.section, {}).setdefault(panel.corpus, []).append(markup)
        page = TEMPLATES.get_template("report.html").render(
            title=database_path(db).stem if corpus is None else corpus,
            totals=overview.rows.drop("corpus").sum().row(0, named=True),
            sections=drawn,
            left_out={section.title: len(names[MAX_CORPORA:]) for section, names in corpora.items()},
            charts={chart.stem: json.loads(chart.read_bytes()) for chart in sorted(FOLDER.glob("charts/*.json"))},
            palette=PALETTE,
            library=Markup(library),
        )
        scratch.write_bytes(page.encode(errors="replace"))
    return pl.DataFrame(
        [(p.section, p.corpus, p.figure.title, p.rows.height, p.figure.sql(_alone(p.corpus))) for p in panels],
        {"section": pl.String, "corpus": pl.String, "figure": pl.String, "rows": pl.Int64, "sql": pl.String},
        orient="row",
    )


def _alone(corpus: str | None) -> list[str] | None:
    return None if corpus is None else [corpus]


def _corpora(con: Connection, section: Section, corpus: str | None) -> list[str]:
    """The corpora that have something for the section, those with the most first."""
    query = f"""
        select corpus from ({section.facts})
        where corpus = coalesce(?, corpus) and length(corpus) <= {MAX_CORPUS_NAME}
        group by corpus order by count(*) desc, corpus
    """
    return [name for (name,) in con.execute(query, [corpus]).fetchall()]


def _rows(cursor: Connection, query: str) -> pl.DataFrame:
    with cursor:
        cursor.execute("set enable_progress_bar = false")
        return cursor.sql(query).pl()


def _draw(con: Connection, panel: _Panel, budget: int) -> Markup:
    """The panel's HTML, with as many of its rows as fit in that many bytes."""
    figure, rows = panel.figure, panel.rows
    if figure.shape != "text":
        long = cs.string().str.len_chars() > MAX_CELL_CHARACTERS
        cut = pl.when(long).then(cs.string().str.head(MAX_CELL_CHARACTERS) + "…").otherwise(cs.string())
        rows = rows.with_columns(cut, cs.float().round(4).fill_nan(None))
        rows = rows if figure is OVERVIEW else rows.drop("corpus")
    while True:
        html = TEMPLATES.get_template("figure.html").render(
            figure=figure,
            rows=rows,
            total=panel.rows.height,
            passages=passages(con, rows, MAX_PASSAGE_CHARACTERS) if figure.shape == "text" else [],
            sql=figure.sql(_alone(panel.corpus)),
        )
        if len(html.encode()) <= budget or rows.is_empty():
            return Markup(html)
        rows = rows.head(rows.height // 2)
