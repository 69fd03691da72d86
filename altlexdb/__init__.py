"""A corpus store for causal language.

Every command is a function here that takes `db=` and returns a polars frame. Each is imported on
first use, so that importing the package costs nothing.
"""

import importlib
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from altlexdb.alignment.sentence_tuning import tune_alignment as tune_alignment
    from altlexdb.alignment.sentences import align_sentences as align_sentences
    from altlexdb.alignment.words import align_words as align_words
    from altlexdb.bundles.reader import ingest_bundle as ingest_bundle
    from altlexdb.bundles.writer import export_all as export_all
    from altlexdb.campaigns.creation import create_campaign as create_campaign
    from altlexdb.campaigns.creation import drop_campaign as drop_campaign
    from altlexdb.campaigns.results import grade_campaign as grade_campaign
    from altlexdb.campaigns.server import serve_campaign as serve_campaign
    from altlexdb.campaigns.status import campaign_status as campaign_status
    from altlexdb.crowd.aggregation import aggregate as aggregate
    from altlexdb.demonstration import demo as demo
    from altlexdb.detection.pipeline import detect as detect
    from altlexdb.errors import AltlexError as AltlexError
    from altlexdb.exports.files import export as export
    from altlexdb.graph.edges import build_graph as build_graph
    from altlexdb.ingestion.annotations import ingest_brat as ingest_brat
    from altlexdb.ingestion.annotations import ingest_crowdflower as ingest_crowdflower
    from altlexdb.ingestion.annotations import ingest_doccano as ingest_doccano
    from altlexdb.ingestion.annotations import ingest_judgments as ingest_judgments
    from altlexdb.ingestion.annotations import ingest_labelstudio as ingest_labelstudio
    from altlexdb.ingestion.annotations import ingest_mturk as ingest_mturk
    from altlexdb.ingestion.annotations import ingest_spans as ingest_spans
    from altlexdb.ingestion.parallel import ingest_altlex as ingest_altlex
    from altlexdb.ingestion.parallel import ingest_pairs as ingest_pairs
    from altlexdb.ingestion.parsed import ingest_conllu as ingest_conllu
    from altlexdb.ingestion.parsed import ingest_corenlp as ingest_corenlp
    from altlexdb.ingestion.text import ingest_text as ingest_text
    from altlexdb.ingestion.trees import ingest_trees as ingest_trees
    from altlexdb.ingestion.wikipedia import ingest_wikipedia as ingest_wikipedia
    from altlexdb.lexicons.rebuild import rebuild_lexicons as rebuild_lexicons
    from altlexdb.mining.connectives import mine as mine
    from altlexdb.mining.constituents import derive_constituents as derive_constituents
    from altlexdb.models.evaluation import evaluate as evaluate
    from altlexdb.models.reproduction import reproduce as reproduce
    from altlexdb.models.training import train_connectives as train_connectives
    from altlexdb.parsing.corpus import parse as parse
    from altlexdb.reporting.notebook import highlight as highlight
    from altlexdb.reporting.writer import report as report
    from altlexdb.search.concordance import find as find
    from altlexdb.search.concordance import find_sql as find_sql
    from altlexdb.store.describe import describe as describe
    from altlexdb.store.query import sql as sql
    from altlexdb.store.upkeep import check as check
    from altlexdb.store.upkeep import drop as drop
    from altlexdb.tagging.prediction import tag as tag
    from altlexdb.tagging.training import train_tagger as train_tagger

__version__ = "0.1.0"

# The imports above are the only list of public names: type checkers read them, and so does this.
_MODULES = {
    name: module
    for module, name in re.findall(r"from (altlexdb\S+) import (\w+) as", Path(__file__).read_text("utf-8"))
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'altlexdb' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
