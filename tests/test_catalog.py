"""What holds for every table, view and command."""

import duckdb

from altlexdb.commands import COMMANDS
from altlexdb.store.versions import table_names, view_files


def test_every_view_answers_a_plain_connection(db):
    with duckdb.connect(db, read_only=True) as con:
        views = con.sql("select view_name from duckdb_views() where not internal").fetchall()
        assert views
        for (view,) in views:
            con.sql(f"from {view}").fetchall()


def test_everything_has_a_comment(rows):
    assert not rows(
        """
        select name from (
            select table_name as name, comment, internal from duckdb_tables()
            union all select view_name, comment, internal from duckdb_views()
            union all select function_name, comment, internal from duckdb_functions()
            union all select table_name || '.' || column_name, comment, internal from duckdb_columns()
        )
        where not internal and coalesce(comment, '') = ''
        """
    )


def test_the_schema_files_name_every_table(rows):
    assert sorted(table_names()) == [name for (name,) in rows("select table_name from duckdb_tables() order by 1")]


def test_file_names_are_unique():
    assert len({path.stem for path in view_files()}) == len(view_files())


def test_references_name_real_columns(rows):
    columns = set(rows("select table_name, column_name from duckdb_columns()"))
    for child, child_column, parent, parent_column, _ in rows("from table_references"):
        assert {(child, child_column), (parent, parent_column)} <= columns


def test_help_lists_every_command(cli):
    listed = cli("--help").out
    assert all(f"  {name.split()[0]} " in listed for name in COMMANDS)
