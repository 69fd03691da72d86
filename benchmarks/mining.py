"""Word links, constituents and mining: accuracy at scale 1, and speed up to the paper's size at scale 10."""

import shutil
import sys
from pathlib import Path

import altlexdb
from altlexdb.alignment.rebuild import read_word_links
from altlexdb.readers.files import input_file
from altlexdb.readers.trees import read_trees
from altlexdb.store.connection import writing
from benchmarks.harness import Bench

PAPER_PAIRS = 265_627
PEER_PAIRS = 45_000

Links = set[tuple[int, int, int]]


def run(bench: Bench) -> None:
    parsed = bench.folder / "parsed.duckdb"
    published = _ingest_published(bench, parsed)
    general = list(input_file(bench.data / "wiki_pairs/sentences.tsv").lines())[:3000]
    _ingest_lines(general, "general", parsed)
    if bench.scale == 1:
        shutil.copy(parsed, bench.db)
        word_link_accuracy(bench)
        sibling_agreement(bench)
        published_recall(bench, published)
        alignment_speed(bench, parsed)
    mining_speed(bench, parsed)


def word_link_accuracy(bench: Bench) -> None:
    pairs = bench.data / "word_links/dev.pairs.tsv"
    altlexdb.ingest_pairs(pairs, "dev", tokenized=True, db=bench.db)
    altlexdb.align_words("dev", db=bench.db)
    query = "select pair_number, source_position, target_position from word_links where corpus = 'dev'"
    found = set(altlexdb.sql(query, db=bench.db).rows())
    true = read_word_links(bench.data / "word_links/dev.links")
    words = [[side.split() for side in line.split("\t")] for line in input_file(pairs).lines()]
    differing = {(n, i, j) for n, i, j in found | true if words[n - 1][0][i] != words[n - 1][1][j]}
    bench.record("word links on dev, F1", _f1(found, true))
    bench.record("word links between different words, F1", _f1(found & differing, true & differing))


def sibling_agreement(bench: Bench) -> None:
    """Pair each GUM sentence with itself, and judge its seeds from spaCy's parse and then from its tree."""
    files = sorted((bench.data / "parses/gum").glob("*.ptb"))
    sentences = [" ".join(word for _, word in tree.leaves) for f in files for tree in read_trees(input_file(f))]
    _ingest_lines([f"{sentence}\t{sentence}\n" for sentence in sentences], "gum", bench.db)
    verdicts = """
        with seeds_found as (
            select corpus, pair_id, side, seed_start as start_position, seed_end as end_position, true as holds_seed
            from seed_occurrences('seeds') where corpus = 'gum' and side = 'source'
        )
        select sentence_id, start_position, left_sibling and right_sibling as verdict,
            sentence_id in (select sentence_id from trees) as has_tree
        from phrase_rules('seeds_found')
    """
    altlexdb.mine("gum", db=bench.db)
    derived = altlexdb.sql(verdicts, db=bench.db)
    altlexdb.ingest_trees(files, "gum", attach=True, db=bench.db)
    both = altlexdb.sql(verdicts, db=bench.db).filter("has_tree").join(derived, ["sentence_id", "start_position"])
    bench.record("seed occurrences in GUM", both.height)
    bench.record("same sibling verdict as GUM's trees", (both["verdict"] == both["verdict_right"]).sum() / both.height)


def published_recall(bench: Bench, published: list[list[str]]) -> None:
    """The share of the authors' causal pairs that get a causal label which overlaps both of their connectives."""
    lexicon = altlexdb.mine("published", db=bench.db)
    labels = altlexdb.sql("from distant_labels where corpus = 'published' and is_causal", db=bench.db)
    found = set()
    for label in labels.iter_rows(named=True):
        row = published[label["pair_number"] - 1]
        if all(
            -label[f"{side}_length"] < label[f"{side}_position"] - len(before.split()) < len(connective.split())
            for side, before, connective in (("source", *row[1:3]), ("target", *row[4:6]))
        ):
            found.add(label["pair_number"])
    differing = {number for number, row in enumerate(published, 1) if row[2].lower() != row[5].lower()}
    bench.record("recall of the published causal pairs", len(found) / len(published))
    # The choice of counterparts was developed on the odd lines.
    bench.record("on the even lines alone", sum(number % 2 == 0 for number in found) / (len(published) // 2))
    bench.record("where their connectives differ", len(found & differing) / len(differing))
    bench.record("where they are the same", len(found - differing) / (len(published) - len(differing)))
    discovered = dict(lexicon.filter(is_seed=False).select("phrase", "causal").rows())
    for phrase in ("due to", "owing to", "in order", "in order to"):
        bench.record(f"causal labels of '{phrase}'", discovered.get(phrase, 0))


def alignment_speed(bench: Bench, parsed: Path) -> None:
    replicate(parsed, bench.db, PEER_PAIRS)
    if bench.peers:
        texts = altlexdb.sql("from aligned_passages where corpus = 'copies' order by pair_number", db=bench.db)
        for side in ("source", "target"):
            (bench.folder / side).write_text("\n".join(texts[f"{side}_text"]).lower() + "\n", "utf-8")
    ours = bench.cli(f"align words, {PEER_PAIRS:,} pairs", "align", "words", "copies")
    if bench.peers:
        program = shutil.which("eflomal-align") or Path(sys.executable).with_name("eflomal-align")
        files = {"-s": "source", "-t": "target", "-f": "forward", "-r": "reverse"}
        options = [word for flag, name in files.items() for word in (flag, bench.folder / name)]
        bench.record("speed over eflomal's", bench.command("eflomal", program, *options) / ours, "×")


def mining_speed(bench: Bench, parsed: Path) -> None:
    size = round(PAPER_PAIRS * bench.scale / 10)
    replicate(parsed, bench.db, size)
    seconds = bench.cli(f"mine with word links, {size:,} pairs", "mine", "copies", "--format", "csv")
    seconds += bench.cli("export kld_scores", "export", "kld_scores", bench.folder / "kld.parquet")
    bench.record("word links, rules, labels and KLD", seconds, "s")
    bench.call("mine again", lambda: altlexdb.mine("copies", db=bench.db))
    bench.sql("distant_labels", "from distant_labels")
    bench.sql("candidate_rules", "from candidate_rules")
    bench.cli("export --format altlex", "export", "copies", bench.folder / "train.tsv", "--format", "altlex")
    bench.call("mine a small corpus beside it", lambda: altlexdb.mine("general", db=bench.db))
    bench.sql("its kld_scores", "from kld_scores where corpus = 'general'")


def replicate(parsed: Path, db: Path, size: int) -> None:
    """Copy a store, and add the corpus `copies`: its parsed pairs over and over, each with its own rows."""
    shutil.copy(parsed, db)
    with writing(db) as con:
        con.execute(
            f"""
            insert into corpora values ('copies');
            create temp table copied as
            select copy * (select max(next_id) from id_counters) as shift, pairs.*
            from range(1, 2 + {size} // (select count(*) from pairs)) as copies(copy), pairs
            order by copy, pair_id
            limit {size};
            create temp table sides as
            select shift, unnest([source_document_id, target_document_id]) as document_id from copied;

            insert into tokens select tokens.* replace (sentence_id + shift as sentence_id)
            from sides join sentences using (document_id) join tokens using (sentence_id)
            order by sentence_id + shift, tokens.position;
            insert into sentences
            select sentences.* replace (sentence_id + shift as sentence_id, document_id + shift as document_id)
            from sides join sentences using (document_id) order by sentence_id + shift;
            insert into documents select documents.* replace (
                document_id + shift as document_id, 'copies' as corpus, (document_id + shift)::varchar as name
            ) from sides join documents using (document_id) order by document_id + shift;
            insert into pairs select * exclude (shift) replace (
                pair_id + shift as pair_id, 'copies' as corpus,
                row_number() over (order by shift, pair_id) as pair_number,
                source_document_id + shift as source_document_id, target_document_id + shift as target_document_id
            ) from copied order by pair_id + shift;
            update id_counters set next_id = next_id + (select max(shift) from copied);
            """
        )


def _ingest_published(bench: Bench, db: Path) -> list[list[str]]:
    """Rejoin the authors' causal training pairs into plain pairs, and return their rows."""
    lines = input_file(bench.data / "altlex/altlex_train.tsv.zip").lines()
    rows = [line.rstrip("\r\n").split("\t") for line in lines if line.startswith("1\t")]
    _ingest_lines([f"{' '.join(row[1:4])}\t{' '.join(row[4:7])}\n" for row in rows], "published", db)
    return rows


def _ingest_lines(lines: list[str], corpus: str, db: Path) -> None:
    path = db.with_name(f"{corpus}.tsv")
    path.write_text("".join(lines), "utf-8")
    altlexdb.ingest_pairs(path, corpus, tokenized=True, db=db)


def _f1(found: Links, true: Links) -> float:
    return 2 * len(found & true) / (len(found) + len(true))
