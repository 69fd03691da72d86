"""The alignment methods and their tuned settings."""

from collections.abc import Iterator
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from altlexdb.alignment.articles import Links, PassagePair, Twins, best_first, passage_pairs
from altlexdb.errors import AltlexError


class Settings(NamedTuple):
    """The combined method applies `threshold` to penalised WikNet, and `doc2vec_threshold` to Doc2Vec."""

    method: str
    threshold: float
    penalty: float | None = None
    doc2vec_threshold: float | None = None


# The output of `align tune` on Wiki-Manual; see docs/mining.md.
TUNED = {
    settings.method: settings
    for settings in (
        Settings("wiknet", 0.46),
        Settings("penalised-wiknet", 0.28, 0.5),
        Settings("doc2vec", 0.7),
        Settings("combined", 0.28, 0.5, 0.8),
        Settings("lexical", 0.42),
        Settings("embedding", 0.5),
    )
}


def choose_settings(method: str, **given: float | None) -> Settings:
    """A method's tuned settings, except for those that are given."""
    if method not in TUNED:
        raise AltlexError(f"there is no method {method!r}; choose from {', '.join(TUNED)}")
    chosen = {name: float(value) for name, value in given.items() if value is not None}
    for name, value in chosen.items():
        if getattr(TUNED[method], name) is None:
            raise AltlexError(f"the method {method} has no {name.replace('_', ' ')}")
        least, most = (0, 10) if name == "penalty" else (-1, 1)
        if not least <= value <= most:
            raise AltlexError(f"the {name.replace('_', ' ')} must be from {least} to {most}, not {value}")
    return TUNED[method]._replace(**chosen)  # type: ignore[arg-type]


def scored_links(twins: Twins, method: str, least: float, penalties: list[float]) -> Iterator[Links]:
    """One score's links, for each penalty if it takes one. A higher `least` gives a subset of them."""
    # Each method's libraries are slow to import, and most runs need only one.
    if method in ("embedding", "lexical"):
        from altlexdb.alignment.sentence_matching import match_sentences

        links = match_sentences(twins, embeddings=method == "embedding")
        yield {link: score for link, score in links.items() if score >= least}
    elif method == "doc2vec":
        from altlexdb.alignment.sentence_doc2vec import doc2vec_cosines

        yield best_first(doc2vec_cosines(twins), least)
    else:
        from altlexdb.alignment.sentence_wiknet import wiknet_terms

        similarity, unmatched = wiknet_terms(twins, content_only=method != "wiknet")
        yield from (best_first(similarity - penalty * unmatched, least) for penalty in penalties)


def find_links(twins: Twins, settings: Settings) -> Links:
    """The linked sentences of two articles."""
    links = next(scored_links(twins, settings.method, settings.threshold, [settings.penalty or 0]))
    if settings.doc2vec_threshold is not None:
        links = next(scored_links(twins, "doc2vec", settings.doc2vec_threshold, [])) | links
    return links


def align_task(batch: list[Twins], settings: Settings) -> list[tuple[int, int, list[PassagePair]]]:
    """Runs on a worker. Gives each pair of documents its passages."""
    with threadpool_limits(1, "blas"):
        found = [passage_pairs(t, find_links(t, settings)) if t.source and t.target else [] for t in batch]
    return [(t.source_document_id, t.target_document_id, pairs) for t, pairs in zip(batch, found, strict=True)]
