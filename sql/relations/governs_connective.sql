-- Whether one of the cues, a regular expression, bears on the connective. `before` is the sentence up to
-- the connective's end, with a bar at its start. Only auxiliaries, adverbs and the like may come between.
create or replace macro governs_connective(before, cues) as regexp_matches(
    before,
    '(' || cues || ')'
    || '( (be|is|are|was|were|been|being|have|has|had|do|does|did|to|an?|the|any|as|also|not|yet|ever|even|always|often'
    || '|both|either|well|then|still|\w+ly|in (itself|turn|part|fact)|by (itself|themselves)|at all|itself|themselves'
    || '|(appear|seem|tend|help)(s|ed)?|known|shown|found|proven|proved|thought|believed|considered|expected|able'
    || '|direct|main|major|real|sole|primary|significant|, \w+( \w+)? ,|\w+ n?or))* \|'
);
