-- Whether a sentence gives its relation as possible, supposed, conditional or asked about, and not as
-- a fact. The arguments are as in relation_contexts.
create or replace macro is_hedged(before, after) as (
    governs_connective(
        before,
        '\b(may|might|could|can|would|should|possibl[ey]|probabl[ey]|perhaps|maybe|(un)?likely|potential(ly)?'
        || '|presumably|apparently|allegedly|reportedly|supposedly|arguably|(appear|seem)(s|ed)?|thought|believed'
        || '|suspected|suggested|hypothesi[sz]ed|speculated|alleged|claimed|said|assumed|presumed|expected|predicted)'
    )
    or regexp_matches(before, '\|.*\b(may|might|could|can|would|possibl[ey]|probabl[ey]|perhaps|likely)\b')
    -- A correlation only suggests a cause.
    or regexp_matches(before, '\|.*\b(associat|correlat|linked|related|predict)')
    -- A modal that reaches a second, uninflected verb: "may damage the liver and cause jaundice".
    or regexp_matches(before, '\b(may|might|could|can|would)\b[^;:]*\b(and|or)( even| also| thus| \w+ly)? \| \w*([^sdg\W]|ead|ing about)\b')
    or regexp_matches(
        before,
        '\b(whether|(suggest|suspect|believe|speculate|hypothesi[sz]e|claim|allege|think|fear|theori[sz]e|propose)(s|e?d|ing)?'
        || '|(thought|possible|possibility|likely|hypothesis|theory|speculation) that|unclear if)\b[^,;:]* \|'
    )
    or regexp_matches(before, '(^ |[,;:] )(if|unless|perhaps|maybe|possibly|probably)\b[^,;:]* \|')
    or regexp_matches(after, '^ (, )?(perhaps|possibly|probably)\b|\?\W*$')
);
