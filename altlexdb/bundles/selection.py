"""Which rows of which tables belong to some corpora, found by following `table_references`."""

from collections.abc import Collection

from altlexdb.store.connection import Connection
from altlexdb.store.quoting import literal
from altlexdb.store.references import read_references
from altlexdb.store.versions import table_names

# These describe one file, or are caches that name its ids, so they do not travel.
_LOCAL = ("altlexdb_store", "id_counters", "table_references", "cached_statements", "edge_caches")

Names = Collection[str] | None


class Selection:
    """Conditions on the tables of the store (`prefix` is empty) or of an opened bundle. None chooses all."""

    def __init__(self, con: Connection, corpora: Names, models: Names = (), prefix: str = ""):
        self.con, self.prefix = con, prefix
        self.references = read_references(con)
        self.tables = [table for table in table_names() if table not in _LOCAL]
        self.chosen = {"corpora": ("corpus", corpora), "models": ("model", models)}

    def roots(self, table: str) -> set[str]:
        """Whether a table's rows hang on corpora, on models, on both, or (as settings do) on neither."""
        if table in self.chosen:
            return {table}
        return {root for link in self.references if link.child_table == table for root in self.roots(link.parent_table)}

    def condition(self, table: str, root: str | None = None) -> str:
        """Picks the rows whose parents are all chosen. With a root, only the parents under it count."""
        if table in self.chosen:
            column, names = self.chosen[table]
            if names is None:
                return "true"
            return f"{column} in ({', '.join(map(literal, names))})" if names else "false"
        parts = [
            f"({link.child_column} is null or {link.child_column} in (select {link.parent_column} "
            f"from {self.prefix}{link.parent_table} where {parents}))"
            for link in self.references
            if link.child_table == table
            and (root is None or root in self.roots(link.parent_table))
            and (parents := self.condition(link.parent_table, root)) != "true"
        ]
        return " and ".join(parts) or "true"

    def rows(self, table: str, root: str | None = None) -> str:
        return f"from {self.prefix}{table} where {self.condition(table, root)}"

    def names(self, table: str) -> list[str]:
        """The chosen corpora or models."""
        column = self.chosen[table][0]
        return [name for (name,) in self.con.execute(f"select {column} {self.rows(table)} order by 1").fetchall()]

    def needed_corpora(self) -> set[str]:
        """The corpora that hold documents to which the chosen ones point, as aligned pairs do."""
        needed = set()
        for link in self.references:
            owners = [o for o in self.references if o.child_table == link.child_table and o is not link]
            for owner in owners if link.parent_table == "documents" else ():
                if owner.parent_table != "documents" and "corpora" in self.roots(owner.parent_table):
                    query = (
                        f"select distinct corpus from {self.prefix}documents where document_id in ("
                        f"select {link.child_column} from {self.prefix}{link.child_table} "
                        f"where {owner.child_column} in (select {owner.parent_column} {self.rows(owner.parent_table)}))"
                    )
                    needed |= {corpus for (corpus,) in self.con.execute(query).fetchall()}
        return needed

    def needed_models(self) -> set[str]:
        """The models whose results the chosen corpora hold."""
        queries = [
            f"select {link.child_column} {self.rows(link.child_table, 'corpora')}"
            for link in self.references
            if link.parent_table == "models" and "corpora" in self.roots(link.child_table)
        ]
        return {model for (model,) in self.con.execute(" union ".join(queries)).fetchall()}
