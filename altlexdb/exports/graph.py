"""Write edges as GraphML, or as CSV files for `neo4j-admin database import`."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

import duckdb

from altlexdb.errors import AltlexError
from altlexdb.exports.tabular import write_rows
from altlexdb.store.connection import Connection

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_GRAPHML_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="polarity" for="edge" attr.name="polarity" attr.type="string"/>
<key id="support" for="edge" attr.name="support" attr.type="long"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed">
"""
_NODES = "select cause as name from exported_edges union select effect from exported_edges order by name"


def write_graphml(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    _gather_edges(rows)
    with path.open("w", encoding="utf-8") as file:
        file.write(_GRAPHML_HEAD)
        for (name,) in con.sql(_NODES).iter_rows():
            file.write(f'<node id="{_xml(name)}"><data key="label">{_xml(name)}</data></node>\n')
        for number, (cause, effect, polarity, support) in enumerate(con.sql("from exported_edges").iter_rows()):
            file.write(
                f'<edge id="e{number}" source="{_xml(cause)}" target="{_xml(effect)}">'
                f'<data key="polarity">{_xml(polarity)}</data><data key="support">{support}</data>'
                f'<data key="weight">{support}</data></edge>\n'
            )
        file.write("</graph>\n</graphml>\n")


def write_neo4j(con: Connection, rows: duckdb.DuckDBPyRelation, folder: Path) -> None:
    _gather_edges(rows)
    folder.mkdir()
    nodes = f"""select name as "name:ID", 'Concept' as ":LABEL" from ({_NODES})"""
    edges = """
        select cause as ":START_ID", effect as ":END_ID", upper(polarity) as ":TYPE", support as "support:long"
        from exported_edges
    """
    write_rows(con.sql(nodes), folder / "nodes.csv", "csv")
    write_rows(con.sql(edges), folder / "relationships.csv", "csv")


def _gather_edges(rows: duckdb.DuckDBPyRelation) -> None:
    if not {"cause", "effect", "polarity"} <= set(rows.columns):
        raise AltlexError("a graph needs rows with cause, effect and polarity columns, such as causal_edges")
    support = "sum(support)::bigint" if "support" in rows.columns else "count(*)"
    asserted = "not negated" if "negated" in rows.columns else "true"
    rows.query(
        "given",
        f"""
        create temp table exported_edges as
        select one_line(cause) as cause, one_line(effect) as effect, polarity, {support} as support
        from given where cause is not null and effect is not null and {asserted}
        group by all order by all
        """,
    )


def _xml(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text), {'"': "&quot;"})
