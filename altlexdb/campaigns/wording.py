"""What workers are asked when the researcher gives no words of their own."""

import re

CONNECTIVE = "connective"
PAPER_LABELS = ("PRO", "SUP", "PRO_BY", "SUP_BY")

_QUESTIONS = {
    "en": {
        "PRO": "What does “{title}” cause, increase or encourage?",
        "SUP": "What does “{title}” prevent, reduce or weaken?",
        "PRO_BY": "What causes, increases or encourages “{title}”?",
        "SUP_BY": "What prevents, reduces or weakens “{title}”?",
        "CAUSE": "Which phrases in “{title}” name a cause of something?",
        "EFFECT": "Which phrases in “{title}” name an effect of something?",
        "CONNECTIVE": "Do the highlighted words link a cause to its effect?",
        "": "Which phrases in “{title}” belong under “{label}”?",
    },
    "ja": {
        "PRO": "「{title}」が引き起こすもの、増やすものは何ですか？",
        "SUP": "「{title}」が防ぐもの、減らすものは何ですか？",
        "PRO_BY": "「{title}」を引き起こすもの、増やすものは何ですか？",
        "SUP_BY": "「{title}」を防ぐもの、減らすものは何ですか？",
        "CAUSE": "「{title}」の文章で、原因を表す語句はどれですか？",
        "EFFECT": "「{title}」の文章で、結果を表す語句はどれですか？",
        "CONNECTIVE": "強調された語句は、原因と結果を結んでいますか？",
        "": "「{title}」の文章で、「{label}」に当たる語句はどれですか？",
    },
}

INSTRUCTIONS = {
    ("spans", "en"): (
        "Read each text, and mark every phrase that answers the question above it. Go by what the text says, "
        "not by what you know. Marks may overlap. Some texts hold no answer: then choose “Nothing to mark”."
    ),
    ("spans", "ja"): (
        "文章を読み、質問の答えになる語句をすべてマークしてください。ご自身の知識ではなく、文章の内容で判断してください。"
        "マークは重なってもかまいません。答えがない場合は「該当なし」を選んでください。"
    ),
    ("connectives", "en"): (
        "Decide whether the highlighted words say that one thing brings about another.\n"
        "Reason: the cause follows them. “The road closed because of snow.”\n"
        "Result: the effect follows them. “It snowed, so the road closed.”\n"
        "None: they say something else, such as when. “The road has been closed since Monday.”"
    ),
    ("connectives", "ja"): (
        "強調された語句が、ある事柄が別の事柄を引き起こすことを表しているか判断してください。\n"
        "理由：その語句の後に原因が続きます。\n結果：その語句の後に結果が続きます。\nなし：因果関係を表していません。"
    ),
}


def label_key(label: str) -> str:
    """A label as it is compared: `pro by` is `PRO_BY`."""
    return re.sub(r"[\s_-]+", "_", label.strip().upper())


def default_question(label: str, kind: str, language: str) -> str:
    questions, key = _QUESTIONS[language], label_key(label)
    known = key in questions and (key == "CONNECTIVE") == (kind == "connectives")
    return questions[key if known else ""].replace("{label}", label)
