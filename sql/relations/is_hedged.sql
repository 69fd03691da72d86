-- Whether a sentence gives its relation as possible, supposed, conditional or asked about, and not as
-- a fact. The arguments are as in relation_contexts.
create or replace macro is_hedged(before, after) as (
    governs_connective(
        before,
        '\b(may|might|could|can|would|should|possibl[ey]|probabl[ey]|perhaps|maybe|(un)?likely|potential(ly)?'
        || '|presumably|apparently|allegedly|reportedly|supposedly|arguably|appears|appear(ed)? to|seem(s|ed)?|thought|believed'
        || '|(meant|intended|designed|supposed|tr(y|ies|ied|ying)|(aim|attempt|hope?)(s|ed|ing)?) to'
        || '|suspected|suggested|hypothesi[sz]ed|speculated|alleged|claimed|said|assumed|presumed|expected|predicted)'
    )
    or regexp_matches(before, '\|.*\b(may|might|could|can|would|possibl[ey]|probabl[ey]|perhaps|likely)\b')
    -- A correlation only suggests a cause.
    or regexp_matches(before, '\|.*\b(associat|correlat|linked|related|predict)')
    -- A modal that reaches a second, uninflected verb: "may damage the liver and cause jaundice".
    or regexp_matches(
        before, '\b(may|might|could|can|would)\b[^;:]*\b(and|or)( even| also| thus| \w+ly)? \| \w*([^sdg\W]|ead|ing about)\b'
    )
    -- A clause that is supposed or in doubt.
    or regexp_matches(
        before,
        '\b(whether|possible for|(un|not |n''t )(yet )?(clear|certain|known|sure|proven) (if|that)'
        || '|((suggest|suspect|claim|think|fear|doubt)(s|ed|ing)?|(believ|speculat|hypothesi[sz]|alleg|theori[sz]|propos'
        || '|argu|assum)(e[sd]?|ing)|thought|possible|possibility|(un)?likely|probable|doubtful|hypothesis|theory|speculation'
        || '|idea|belief|notion|rumou?r(s|ed)?|it (is|was|been) said|it (seem|appear)(s|ed)'
        || '|(little|weak|limited|insufficient) evidence) that)\b[^,;:]* \|'
    )
    -- Without "that", the cue must be a verb with a clause after it: not "fear of crime" or "the proposed law".
    or regexp_matches(
        before,
        '\b((suggest|think|believe|speculate|hypothesi[sz]e|theori[sz]e|argue)s?|believed|(some|many|others|critics)( \w+)? sa(y|id)'
        || '|(i|we|they|s?he|some|many|people|police|\w{4,}s)( \w+ly| also| now)?'
        || ' (suggested|thought|(suspect|claim|fear|doubt)(ed)?|(allege|propose|assume)d?)) [^,;:]+ \|'
    ) and not regexp_matches(before, '\b(fear|doubt|claim|thought|thinks?) (of|for|about|tanks?)\b[^,;:]* \|')
    or regexp_matches(before, '(^ |[,;:] )(if|unless|perhaps|maybe|possibly|probably)\b[^,;:]* \|')
    or regexp_matches(after, '^ (, )?(perhaps|possibly|probably)\b|\?\W*$')
);
