"""Derive the classifier's three lexicons from nltk's copies of FrameNet, WordNet and VerbNet."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl
from nltk.corpus import framenet, verbnet, wordnet
from nltk.stem import WordNetLemmatizer

# The authors' test for a causal frame or frame element, and their list of anti-causal ones.
CAUSAL_NAME = re.compile(
    r"caus|purpose|required|consequence|result|response|enabled"
    r"|^(reason|explanation|effect|trigger)$",
    re.IGNORECASE,
)
ANTICAUSAL_NAME = re.compile(
    r"""^(Activity_ongoing | Aggregate | Appointing | Being_necessary | Boundary | Bringing
    | Categorization | Circumstances | Clarity_of_resolution | Coming_to_believe | Coming_up_with
    | Communicate_categorization | Compliance | Consideration | Defend | Defender | Depictive
    | Descriptor | Estimation | Evaluative_comparison | Evaluee | Evidence | Expectation
    | Explaining_the_facts | Have_as_requirement | Idiosyncrasy | Indicating | Interval
    | Justifying | Occasion | Perception_active | Process | Proposed_action | Proposition
    | Questioning | Relative_time | Remembering_experience | Requirement | Requirements
    | Responding_entity | Seeking | State | Statement | Supplier | Taking_sides
    | Terms_of_agreement | Thriving | Waiting)$""",
    re.VERBOSE,
)

WORD_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
# FrameNet's text carries TreeTagger's Penn tags: np is a name; vb, vh and vv are verbs.
TAG_PREFIXES = {"nn": "n", "np": "n", "vb": "v", "vh": "v", "vv": "v", "jj": "a", "rb": "r"}


def framenet_counts() -> pl.DataFrame:
    """How often each word occurs in FrameNet's running text, and in causal and anti-causal spans."""
    words = pl.DataFrame(
        [
            word
            for document in framenet.docs()
            for sentence in document.sentence
            if sentence.POS_tagset == "PENN"
            for word in _marked_words(sentence)
        ],
        schema=["lemma", "word_class", "causal", "anticausal"],
        orient="row",
    )
    return words.group_by("lemma", "word_class").agg(
        occurrences=pl.len(), causal=pl.sum("causal"), anticausal=pl.sum("anticausal")
    )


def wordnet_categories() -> pl.DataFrame:
    """The top-level category (lexicographer file) of each single word's commonest sense."""
    rows = [
        (lemma, word_class, wordnet.synsets(lemma, pos)[0].lexname())
        for pos, word_class in WORD_CLASSES.items()
        for lemma in wordnet.all_lemma_names(pos)
        if "_" not in lemma
    ]
    return pl.DataFrame(rows, schema=["lemma", "word_class", "category"], orient="row")


def verbnet_classes() -> pl.DataFrame:
    """The top-level classes of each verb: `force-59-1` counts as `force-59`."""
    rows = {
        (lemma.lower(), re.sub(r"(-[\d.]+)(-\d+)*$", r"\1", class_id))
        for lemma in verbnet.lemmas()
        for class_id in verbnet.classids(lemma)
    }
    return pl.DataFrame(list(rows), schema=["lemma", "verb_class"], orient="row")


def _marked_words(sentence: Any) -> Iterator[tuple[str, str, bool, bool]]:
    """Each content word of an annotated sentence, and whether a frame of either kind covers it."""
    spans = list(_named_spans(sentence))
    if not spans:
        return  # Half of the running text was never annotated, and so is no evidence either way.
    for start, end, tag in sentence.POS:
        if pos := TAG_PREFIXES.get(tag[:2].lower()):
            word = sentence.text[start:end].lower()
            names = [name for first, last, name in spans if first <= start < last]
            yield (
                WordNetLemmatizer().lemmatize(word, pos),
                WORD_CLASSES[pos],
                any(map(CAUSAL_NAME.search, names)),
                any(map(ANTICAUSAL_NAME.search, names)),
            )


def _named_spans(sentence: Any) -> Iterator[tuple[int, int, str]]:
    """The words that evoke a frame, and the frame elements that are a single word.

    The authors credit an element to its head word alone. FrameNet marks no heads, and crediting
    every word of a long element agrees less well with their scores.
    """
    for annotation in sentence.annotationSet[1:]:
        if "frameName" in annotation and "Target" in annotation:
            yield from ((start, end, annotation.frameName) for start, end in annotation.Target)
            for start, end, name in annotation.FE[0] if "FE" in annotation else ():
                if " " not in sentence.text[start:end]:
                    yield start, end, name
