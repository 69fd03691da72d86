"""Negation, hedging, polarity and the parse rules. All sentences are model-written."""

from relation_cases import store_marked

import altlexdb

PLAIN, NEGATED, HEDGED = (False, False), (True, False), (False, True)
STANCES = {
    "Smoking <causes> cancer.": PLAIN,
    "Smoking not only <causes> cancer but also stains teeth.": PLAIN,
    "We did not leave <because> it rained.": PLAIN,
    "No flights left <because> it snowed.": PLAIN,
    "We left <because> no buses ran.": PLAIN,
    "Salt, which may be cheap, <causes> thirst.": PLAIN,
    "In May the storm <caused> floods.": PLAIN,
    "The flood in May <caused> damage.": PLAIN,
    "The tin can <caused> a cut.": PLAIN,
    "The pump did not work and <caused> a flood.": PLAIN,
    "He did not study and <therefore> failed.": PLAIN,
    "He did not appear <because of> illness.": PLAIN,
    "The plane could not fly <due to> fog.": PLAIN,
    "There was no evidence <so> he was freed.": PLAIN,
    "Smoking is not the only <cause of> cancer.": PLAIN,
    "No doubt smoking <causes> cancer.": PLAIN,
    "It cannot be denied that smoking <causes> cancer.": PLAIN,
    "Fear of crime <causes> stress.": PLAIN,
    "Insurance claims <led to> higher premiums.": PLAIN,
    "Critical thinking <leads to> better decisions.": PLAIN,
    "The suspect <caused> the crash.": PLAIN,
    "The proposed law <led to> protests.": PLAIN,
    "Frost almost always <causes> damage.": PLAIN,
    "Coffee does not <cause> cancer.": NEGATED,
    "Vaccines do not cause autism or <lead to> asthma.": NEGATED,
    "Smoking was ruled out as the <cause of> the fire.": NEGATED,
    "The rain almost <caused> a flood.": NEGATED,
    "Coffee does not worsen or <cause> cancer.": NEGATED,
    "It wasn't <because of> the rain.": NEGATED,
    "The fire was <caused> not by lightning but by arson.": NEGATED,
    "They found no link showing that phones <cause> tumours.": NEGATED,
    "Nobody has shown that salt <causes> gout.": NEGATED,
    "It isn't true that salt <causes> gout.": NEGATED,
    "Coffee doesn’t directly <cause> cancer.": NEGATED,
    "The crash was not <due to> ice.": NEGATED,
    "Sugar has never been shown to <cause> fever.": NEGATED,
    "There is no evidence that vaccines <cause> autism.": NEGATED,
    "The storm <caused> no damage.": NEGATED,
    "Neither heat nor light <causes> rust.": NEGATED,
    "The drug failed to <induce> sleep.": NEGATED,
    "Stress may <cause> ulcers.": HEDGED,
    "Stress may, in part, <cause> ulcers.": HEDGED,
    "The fire was probably <caused by> lightning.": HEDGED,
    "The virus is thought to <cause> fever.": HEDGED,
    "Studies suggest that noise <causes> stress.": HEDGED,
    "Alcohol can damage the liver and <cause> jaundice.": HEDGED,
    "Does smoking <cause> cancer?": HEDGED,
    "Coffee May <Cause> Insomnia": HEDGED,
    "May <cause> drowsiness.": HEDGED,
    "Cattle can <breed> disease.": HEDGED,
    "Scientists doubt that salt <causes> gout.": HEDGED,
    "It is not clear that sugar <causes> diabetes.": HEDGED,
    "Some say that cold weather <causes> colds.": HEDGED,
    "It is possible for stress to <cause> ulcers.": HEDGED,
    "It is unlikely that the leak <caused> the blast.": (True, True),
    "The idea that sugar <causes> acne is a myth.": (True, True),
    "The study suggests noise <causes> stress.": HEDGED,
    "Police suspect a candle <caused> the fire.": HEDGED,
    "The law was meant to <reduce> crime.": HEDGED,
    "Salt may not <cause> strokes.": (True, True),
}
SIGNS = {
    "[Smoking] <causes> {cancer}.": ("Smoking", "cancer", "promotes"),
    "[Vaccines] <prevent> {measles}.": ("Vaccines", "measles", "suppresses"),
    "[Shade] <protects against> {sunburn}.": ("Shade", "sunburn", "suppresses"),
    "{Pain} is <reduced by> [rest].": ("rest", "Pain", "suppresses"),
    "[The drug] <causes> {a sharp decrease in platelets}.": ("The drug", "platelets", "suppresses"),
    "[A lack of iron] <causes> {anaemia}.": ("iron", "anaemia", "suppresses"),
    "[Iodine deficiency] <leads to> {hair loss}.": ("Iodine", "hair", "promotes"),
    "[Calcium] <prevents> {bone loss}.": ("Calcium", "bone", "promotes"),
    "[The dam] fails to <prevent> {floods}.": ("The dam", "floods", "promotes"),
    "[Age] <brings> {an increased risk of reduced vision}.": ("Age", "vision", "suppresses"),
    "[Frost] <causes> {less than ten deaths}.": ("Frost", "less than ten deaths", "promotes"),
    "[Lifting] <causes> {lower back pain}.": ("Lifting", "lower back pain", "promotes"),
    "[Cured meat] <causes> {cancer}.": ("Cured meat", "cancer", "promotes"),
    "[The block party] <caused> {noise}.": ("The block party", "noise", "promotes"),
    "[Tea] is inversely <associated with> {gout}.": ("Tea", "gout", "suppresses"),
    "[Fibre] has a <protective effect on> {polyps}.": ("Fibre", "polyps", "suppresses"),
    "[Negative press] <caused> {a boycott}.": ("Negative press", "a boycott", "promotes"),
    "[Imports] <drive down> {wages}.": ("Imports", "wages", "suppresses"),
    "[Hail] <damaged> {the vines}.": ("Hail", "the vines", "suppresses"),
    "[Hail] <caused> {damage worth millions}.": ("Hail", "damage worth millions", "promotes"),
    "[Rain] <caused> {prices to fall}.": ("Rain", "prices", "suppresses"),
}
ARGUMENTS = {
    "Heavy smoking <causes> lung cancer.": ("Heavy smoking", "lung cancer"),
    "Cancer is <caused by> smoking.": ("smoking", "Cancer"),
    "<Because> it rained, we left.": ("it rained", "we left"),
    "We left <because> it rained.": ("it rained", "We left"),
    "We left <due to> rain.": ("rain", "We left"),
    "It rained. <As a result>, we left.": ("It rained", "we left"),
    "The drought <led to> a famine.": ("The drought", "a famine"),
    "They repaired the damage <caused by> the storm.": ("the storm", "the damage"),
}


def by_document(rows, columns):
    return {row[0]: row[1:] for row in rows(f"select document, {columns} from causal_relations")}


def test_negation_and_hedging(ingest, rows):
    store_marked(ingest, list(STANCES))
    assert by_document(rows, "negated, hedged") == STANCES


def test_polarity_and_offsets(ingest, rows):
    store_marked(ingest, list(SIGNS))
    assert by_document(rows, "cause, effect, polarity") == SIGNS
    assert not rows(
        """
        from causal_relations join documents using (document_id)
        where negated or text[cause_start + 1 : cause_end] <> cause or text[effect_start + 1 : effect_end] <> effect
        """
    )


def test_parse_rules(ingest, rows):
    store_marked(ingest, list(ARGUMENTS))
    assert by_document(rows, "cause, effect") == ARGUMENTS


def test_each_pair_of_arguments_is_a_row(ingest, rows):
    store_marked(ingest, ["{Blindness} is <caused by> [injury] or [malnutrition]."])
    assert sorted(rows("select cause, effect from causal_relations")) == [
        ("injury", "Blindness"),
        ("malnutrition", "Blindness"),
    ]


def test_editing_the_rules_changes_polarity_at_once(ingest, rows):
    store_marked(ingest, ["[Dams] <cause> {a dearth of salmon}.", "[Rest] <quells> {pain}."])
    assert rows("select distinct polarity from causal_relations") == [("promotes",)]
    altlexdb.sql("insert into polarity_rules (pattern) values ('dearth of X'), ('quell X')", write=True)
    assert sorted(rows("select effect, polarity from causal_relations")) == [
        ("pain", "suppresses"),
        ("salmon", "suppresses"),
    ]
