"""What the report shows. A figure's rows come from queries/QUERY.sql, and its chart from charts/CHART.json."""

from dataclasses import dataclass
from pathlib import Path

from altlexdb.store.quoting import literal

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Figure:
    """`shape` is table, text for highlighted documents, or the name of a chart."""

    query: str
    shape: str
    title: str
    caption: str
    is_wide: bool = False

    @property
    def is_chart(self) -> bool:
        return self.shape not in ("table", "text")

    def sql(self, corpora: list[str] | None) -> str:
        """The query for some corpora, or for all. A corpus's rows do not depend on the other corpora."""
        # DuckDB carries an equality into the views, so that other corpora are never read.
        chosen = "true" if corpora is None else "corpus = {}" if len(corpora) == 1 else "corpus in ({})"
        chosen = chosen.format(", ".join(map(literal, corpora or [])))
        return (FOLDER / "queries" / f"{self.query}.sql").read_text("utf-8").replace("$chosen", chosen)


@dataclass(frozen=True)
class Section:
    """`facts` is a cheap query with a row for each thing that the section describes, and that thing's corpus."""

    title: str
    facts: str
    figures: tuple[Figure, ...]


OVERVIEW = Figure("corpora", "table", "Corpora", "What each corpus holds.", is_wide=True)

SECTIONS = (
    Section(
        "Causal relations",
        """
        select corpus from relations join sentences using (sentence_id) join documents using (document_id)
        union all
        select distinct corpus from spans join documents using (document_id)
        where source in ('crowd', 'expert') and upper(label) in ('PRO', 'SUP', 'PRO_BY', 'SUP_BY')
        """,
        (
            Figure(
                "graph",
                "graph",
                "The causal graph",
                "Up to 50 of the best supported and best connected edges. Negated statements are left out.",
                is_wide=True,
            ),
            Figure(
                "relations",
                "text",
                "Causes and effects in the text",
                "The documents with the most relations.",
                is_wide=True,
            ),
            Figure(
                "connectives",
                "connectives",
                "Commonest connectives",
                "The cause follows a reason connective, and the effect follows a result connective.",
            ),
            Figure(
                "probabilities",
                "probabilities",
                "How sure the model is",
                "Every phrase that detection considered, by its probability of being causal.",
            ),
        ),
    ),
    Section(
        "Mined lexicon",
        "select corpus from pairs semi join mined_pairs using (pair_id)",
        (
            Figure(
                "lexicon",
                "lexicon",
                "Discovered connectives",
                "Phrases that hold no seed, by the class of the seeds that they were aligned to.",
            ),
            Figure(
                "rules",
                "rules",
                "What each rule removes",
                "Candidate phrases that break each rule of Hidey and McKeown, section 4.",
            ),
            Figure(
                "lexicon",
                "table",
                "The lexicon",
                "Up to 100 phrases with a causal label. Confidence is a lower bound on the share of causal labels.",
                is_wide=True,
            ),
        ),
    ),
    Section(
        "Models",
        "select corpus from evaluations",
        (Figure("scores", "scores", "Scores", "Each model's latest evaluation on this corpus.", is_wide=True),),
    ),
    Section(
        "Crowd",
        """
        select corpus, worker from spans join documents using (document_id) where source = 'crowd'
        union
        select corpus, worker from judgments where source = 'crowd'
        """,
        (
            Figure(
                "votes",
                "text",
                "Votes on the text",
                "The more votes a word has, the darker it is (Hanawa et al., Figure 4). Point at it for the counts.",
                is_wide=True,
            ),
            Figure(
                "agreement",
                "agreement",
                "Agreement between workers",
                "F1, pooled over all pairs of workers who share an assignment (Hanawa et al., Table 1).",
            ),
            Figure(
                "n_match",
                "n_match",
                "Agreement of n-match with the workers",
                "Exact F1 of the spans that at least n workers marked (Hanawa et al., Figure 5).",
            ),
            Figure(
                "workers_needed",
                "workers_needed",
                "How many workers are needed",
                "The labels' mean character F1 against the experts when n of m agree (Hanawa et al., Figure 6).",
            ),
            Figure(
                "confusion",
                "confusion",
                "Confused labels",
                "Counts of each mistake, coloured by how far they exceed chance (Hanawa et al., Table 4).",
            ),
            Figure(
                "workers",
                "workers",
                "Worker quality",
                "The 400 busiest at most: character F1 for spans, and the share of equal answers for judgments.",
            ),
            Figure(
                "patterns",
                "table",
                "Words that flip polarity",
                "What wraps a span, X, in a span of the opposite label (Hanawa et al., Table 6).",
            ),
            Figure(
                "judgments",
                "table",
                "Agreement on judgments",
                "Over the items that two workers or more judged.",
                is_wide=True,
            ),
        ),
    ),
)
