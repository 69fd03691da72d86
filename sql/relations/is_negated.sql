-- Whether a sentence denies its relation. "We did not leave because it rained" does not: there the
-- negation is part of the effect. The first two arguments are as in relation_contexts.
create or replace macro is_negated(before, after) as (
    not regexp_matches(before, '(not|n''t) (only|just|merely|simply|solely|least)( \w+){0,2} \|')
    and (
        governs_connective(before, '\b(not|never|cannot|neither|nor|no|no longer|rarely|hardly|without|unable|unlikely)|n''t')
        or regexp_matches(before, '\|.*\b(not|never|no)\b')
        -- A negative subject: "no study found that X causes Y", "neither X nor Y causes Z", "nothing causes it".
        or regexp_matches(before, '\bno (\w+ ){0,2}(evidence|proof|indication|stud(y|ies)|data)\b[^,;:]* \|')
        or regexp_matches(before, '\b(not (true|mean|prove|show|find|believe|think)|false|myth|denie[sd]|deny) that\b[^,;:]* \|')
        or regexp_matches(before, '(^ |[,;:] |that )(neither( [\w-]+){1,7}|none of( [\w-]+){1,4}|nothing|no( [\w-]+){1,2}) \|')
            and not regexp_matches(before, '\| (because|due|owing|as|since|so|thanks)\b')
        or regexp_matches(after, '^ (no|neither|nothing|none)\b') and not regexp_matches(after, '^ no (fewer|less|more|one|longer)\b')
            and not regexp_matches(before, '\| (because|as|since|so|thus|therefore|hence|consequently)\b')
    )
);
