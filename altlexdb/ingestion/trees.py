"""Ingest bracketed trees, as documents of their own or as the trees of sentences that are already stored."""

from collections.abc import Iterator
from itertools import groupby

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.execution import batched, run_tasks
from altlexdb.ingestion.text import ingest_documents
from altlexdb.mining.connectives import forget_sentences, prepare_pairs
from altlexdb.mining.constituents import derive_constituents
from altlexdb.parsing import english
from altlexdb.progress import log
from altlexdb.readers.files import InputFile, Paths, find_files
from altlexdb.readers.trees import Tree, read_trees
from altlexdb.records import Document, Parse, Sentence
from altlexdb.store.connection import PATIENT_WAIT, Database, database_path, reading, writing
from altlexdb.store.rows import registered, require_corpus, scalar

_SUFFIXES = (".ptb", ".mrg", ".tree", ".trees", ".penn", ".parse", ".prd")
_PARSER = "brackets with "
_TASK_WORDS = 5_000
# Tools differ in how they write brackets and quotes, so sentences are compared without them.
_MATCHING = r"""
create temp macro spelling(words) as list_transform(
    words, lambda word: regexp_replace(replace(word, '\', ''), '-[LR][RSC]B-|[\[\](){}`''"“”‘’]', '', 'g')
);
"""


def ingest_trees(
    paths: Paths, corpus: str, *, attach: bool = False, cluster: str | None = None, db: Database = None
) -> pl.DataFrame:
    """Add Penn Treebank trees. Each file becomes a document, whose dependencies come from spaCy.

    A file with the name of a document that was parsed another way gives its trees to the corpus's
    sentences that have the same tokens, and with `attach` every file does.
    """
    files = find_files(paths, _SUFFIXES)
    taken = _names_parsed_otherwise(corpus, db)
    joining = [file for file in files if attach or file.name in taken]
    results = [_attach(joining, corpus, db)] if joining else []
    if own := [file for file in files if not (attach or file.name in taken)]:
        # Reading is quick and parsing is not, so a faulty file is found first.
        for file in own:
            if not file.is_stdin:
                _read(file)
        english.prepare()
        results.append(ingest_documents(_documents(own, cluster), corpus, parse=False, db=db))
    derive_constituents(corpus, db=db)
    return pl.concat(results)


def parse_trees(task: tuple[int, list[Tree]]) -> tuple[int, list[Parse]]:
    """Runs on a worker. Gives each tree a parse of one sentence, with the tree's own tags."""
    number, trees = task
    parses = english.parse_paragraphs([(" ".join(word for _, word in tree.leaves), True) for tree in trees])
    for tree, parse in zip(trees, parses, strict=True):
        root = next(place for place, token in enumerate(parse.sentences[0].tokens) if token.head is None)
        tokens = list(parse.sentences[0].tokens)
        # Where spaCy sees several sentences, the later ones hang on the first.
        for later, _ in parse.sentences[1:]:
            shift = len(tokens)
            tokens += [
                t._replace(head=root, dep="parataxis") if t.head is None else t._replace(head=t.head + shift)
                for t in later
            ]
        tagged = [token._replace(tag=tag) for token, (tag, _) in zip(tokens, tree.leaves, strict=True)]
        parse.sentences = [Sentence(tagged, tree.brackets)]
    return number, parses


def _read(file: InputFile) -> list[Tree]:
    if not (trees := list(read_trees(file))):
        raise AltlexError(f"{file} holds no bracketed trees")
    return trees


def _documents(files: list[InputFile], cluster: str | None) -> Iterator[Document]:
    """One document for each file, with a sentence on each line."""
    tasks = (
        (number, trees)
        for number, file in enumerate(files)
        for trees in batched(_read(file), lambda tree: len(tree.leaves), _TASK_WORDS)
    )
    for number, results in groupby(run_tasks(parse_trees, tasks, cluster), lambda result: result[0]):
        parses = [parse for _, part in results for parse in part]
        whole, lines, offset = Parse(_PARSER + parses[0].parser, parses[0].scheme), [], 0
        for tokens, tree in (parse.sentences[0] for parse in parses):
            moved = [t._replace(start_char=t.start_char + offset, end_char=t.end_char + offset) for t in tokens]
            whole.sentences.append(Sentence(moved, tree))
            lines.append(" ".join(token.text for token in tokens))
            offset += len(lines[-1]) + 1
        file = files[number]
        yield Document(file.name, "\n".join(lines), tokenized=True, parse=whole, where=str(file), origin=file.origin)


def _names_parsed_otherwise(corpus: str, db: Database) -> set[str]:
    if not database_path(db).exists():
        return set()
    with reading(db) as con:
        query = "select list(name) from documents where corpus = ? and not starts_with(coalesce(parser, ''), ?)"
        return set(scalar(con, query, [corpus, _PARSER]) or ())


def _attach(files: list[InputFile], corpus: str, db: Database) -> pl.DataFrame:
    given = pl.DataFrame(
        [(file.name, t.where, t.brackets, [word for _, word in t.leaves]) for file in files for t in _read(file)],
        ["name", "place", "tree", "words"],
        orient="row",
    ).with_row_index("number")
    with writing(db, PATIENT_WAIT) as con, registered(con, given=given):
        require_corpus(con, corpus)
        con.execute(_MATCHING)
        con.execute(
            """
            create temp table matched as
            with stored as (
                select document_id, name, sentence_id, spelling(list(tokens.text order by tokens.position)) as words
                from documents join sentences using (document_id) join tokens using (sentence_id)
                where corpus = ?
                group by document_id, name, sentence_id
            )
            select stored.* exclude (words), number, tree, row_number() over (
                partition by sentence_id order by stored.name <> given.name, number
            ) = 1 as is_chosen
            from stored join given on stored.words = spelling(given.words)
            """,
            [corpus],
        )
        unmatched = given.join(con.sql("select number from matched").pl(), "number", "anti")["place"]
        if len(unmatched) == given.height:
            raise AltlexError(
                f"{unmatched[0]}: no tree has the tokens of a parsed sentence in {corpus!r}. "
                "To keep the trees as documents of their own, ingest them into another corpus"
            )
        con.execute(
            "create temp table changed as select sentence_id, tree from matched where is_chosen except from trees"
        )
        mined = forget_sentences(con, "changed")
        con.execute("delete from trees where sentence_id in (select sentence_id from changed)")
        con.execute("insert into trees from changed order by sentence_id")
        attached = con.sql(
            """
            select document_id, name, if(count(changed.tree) > 0, 'reparsed', 'unchanged') as status
            from matched left join changed using (sentence_id) group by document_id, name order by document_id
            """
        ).pl()
    for name in mined:
        prepare_pairs(name, db=db)
    if len(unmatched):
        log.warning(
            "trees left out because no sentence has their tokens: %s, first at %s", len(unmatched), unmatched[0]
        )
    return attached
