-- A phrase as a node of the graph: lower case, without brackets, leading determiners or a plural ending.
-- A bare pronoun gives NULL, because it names nothing outside its sentence.
create or replace macro concept(phrase) as nullif(
    one_line(lower(nfc_normalize(phrase)).regexp_replace('\([^()]*\)|\[[^\[\]]*\]|["“”]', '', 'g'))
        .regexp_replace('^[^\pL\pN$€£#]+|[\s.,;:!?''’(]+$', '', 'g')
        .regexp_replace(
            '^((an?|the|this|these|those|such|some|any|its|their|his|her|our|my|your|both|n?either|to|that|and|or'
            || '|was|were|are|is (an?|the)) )+', '')
        .regexp_replace(
            '^(i|me|we|us|you|he|him|she|her|it|they|them|this|that|these|those|which|who|whom|what|one|some|others?|both'
            || '|each|either|all|many|such|there|(some|any|every)(thing|one|body)|\w+sel(f|ves)|an?|the|so|do(ing)? so)$', '')
        -- The bar shields words that only look plural from the rule after it.
        .regexp_replace(
            '(ss|us|is|ics|ous|\bas|\bhas|\bwas|''s|’s|\b(diabetes|measles|mumps|herpes|rabies|scabies|rickets|shingles|aids'
            || '|sars|species|series|news|lens|gas|bias|chaos|pancreas|faeces|feces|caries|means|states|arms|goods|does|mars))$', '\1|')
        .regexp_replace('\b(calorie|cookie|movie)s$', '\1')
        .regexp_replace('(\w\w)ies$', '\1y')
        .regexp_replace('(ss|sh|tch|rch|nch|[eo]ach|x|\w\w[^h]o|virus|\bgas|\bbus)es$|([a-z]{3})s$', '\1\2')
        .regexp_replace('\|$', ''),
    ''
);
