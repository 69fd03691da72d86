-- Whether a sentence denies its relation. "We did not leave because it rained" does not: there the
-- negation is part of the effect. The first two arguments are as in relation_contexts.
create or replace macro is_negated(before, after) as (
    not regexp_matches(before, '(not|n''t) (the )?(only|just|merely|simply|sole(ly)?|least)( \w+){0,2} \|')
    and (
        governs_connective(
            before, '\b(not|never|cannot|neither|nor|no|no longer|rarely|hardly|without|unable|unlikely|ruled out)|n''t'
        )
            -- Before a clause's connective, any other word ends the effect: "he did not appear because he was ill".
            and (
                not regexp_matches(before, '\| (because|due|owing|as|since|so|thanks|thus|therefore|hence|consequently)\b')
                or regexp_matches(
                    before,
                    '(\b(not|never|neither|nor|be|been|always|all|likely|unlikely|mainly|primarily|directly|entirely|wholly'
                    || '|largely|mostly|necessarily|really|actually)|n''t) \| (because|due|owing|thanks|as a \w+ of)\b'
                )
                and not regexp_matches(before, '\b(do|does|did|could|would|can) ?(not|n''t) \|')
            )
        or regexp_matches(before, '\|.*\b(not|never|no)\b')
        or regexp_matches(before, '\b(almost|nearly) \| \w+ed\b')
        -- A denial that reaches a second, uninflected verb: "do not cause autism or lead to asthma".
        or regexp_matches(before, '(\b(do|does|did|will|can) ?not|n''t)\b[^,;:]* n?or \| \w*([^sdg\W]|ead)\b')
        -- A negative subject: "no study found that X causes Y", "neither X nor Y causes Z", "nothing causes it".
        or regexp_matches(
            before, '\bno (\w+ ){0,2}(evidence|proof|indication|stud(y|ies)|data|(link|signs?|reason)( \w+){0,2} that)\b[^,;:]* \|'
        )
            and not regexp_matches(before, '\| (because|as|since|so|thus|therefore|hence|consequently)\b')
        or regexp_matches(
            before,
            '((\bnot|n''t|\bnever|\bnobody|\bno one)( \w+)? (true|the case|mean|prove[dn]?|show(n|ed)?|find|found'
            || '|believes?|thinks?)|\b(false|untrue|myth|misconception|unlikely|denie[sd]|deny|(disprove|refute)[sd]?)) that\b[^,;:]* \|'
        )
        -- A verdict that follows: "the claim that X causes Y is false".
        or regexp_matches(before, '\b(claim|idea|belief|notion|theory) that\b[^,;:]* \|')
            and regexp_matches(after, '^[^,;:]* (is|was|been) (false|wrong|untrue|not true|a myth|disprove[dn]|refuted|debunked)\b')
        or regexp_matches(before, '(^ |[,;:] |that )(neither( [\w-]+){1,7}|none of( [\w-]+){1,4}|nothing|no( [\w-]+){1,2}) \|')
            and not regexp_matches(before, '\| (because|due|owing|as|since|so|thanks)\b')
        or regexp_matches(after, '^ (no|neither|nothing|none|not (by|from|a single))\b')
            and not regexp_matches(after, '^ no (fewer|less|more|one|longer)\b')
            and not regexp_matches(before, '\| (because|as|since|so|thus|therefore|hence|consequently)\b')
    )
);
