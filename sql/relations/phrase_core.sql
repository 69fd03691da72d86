-- What is left of a phrase once the polarity rules have unwrapped it, as a struct: how many characters
-- were cut from its start (lead), what remains (text), and whether the polarity flipped (flips).
-- "a sharp decrease in platelets" gives "platelets", flipped.
create or replace macro phrase_core(phrase) as (
    with recursive unwrapped (lead, text, flips, depth) as (
        select 0::bigint, phrase, false, 0

        union all

        select
            lead + if(is_prefix, skipped + length(affix), 0),
            if(is_prefix, text[skipped + length(affix) + 1 :], left(text, -length(affix))),
            edges.flips <> affixes.flips,
            depth + 1
        from (
            select
                *,
                length(regexp_extract(text, '(?i)^((an?|the|its|their|this|these|\S+ly|[\d.]+ ?%|significant|substantial'
                    || '|marked|sharp|severe|rapid|gradual|sudden|large|small|slight|major|overall|complete|further) )*'
                )) as skipped,
                translate(lower(text), e'\n\t', '  ') as lowered,
                unnest([true, false]) as at_start,
                if(at_start, encode(lowered[skipped + 1 :])[1:3], encode(lowered)[-3:]) as key
            from unwrapped
            where depth < 4
        ) as edges
        join polarity_affixes as affixes on affixes.key = edges.key and is_prefix = at_start
        where if(is_prefix, starts_with(lowered[skipped + 1 :], affix), ends_with(lowered, affix))
            and length(text) > skipped + length(affix)
            -- What remains must name something: not "less than ten", "blocks of ice" or "limited to".
            and not (is_prefix and regexp_matches(
                lowered[skipped + length(affix) + 1 :], '^(than|of|in|to|by|from|for|with|on|at|against|and|or|as)\b'
            ))
            -- Nor may the first word only name a kind: "lower back pain", "cured meat", "a block party", "trade deficit".
            and not regexp_matches(
                lowered[skipped + 1 :],
                '^(low(er)? (back|limbs?|legs?|jaw|lip|body|extremit\w+|abdom\w+|respiratory|urinary|house|court|class(es)?|tides?)'
                || '|cured|treated|banned|prohibited|protected|disabled|less \w+ed|block|blunt|combat|cut|stop'
                || '|damages?|harms?|offsets?|compromises?|depressed|ruins?|devastating'
                || '|(trade|budget|fiscal) deficit)\b'
            )
            -- "X loss" wraps a short name, not a clause that happens to end so, and a title is left whole.
            and (is_prefix or len(string_split(text[skipped + 1 : length(text) - length(affix)], ' ')) <= 3)
            and not regexp_matches(text[skipped + 1 :], '^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}')
    )
    select arg_max({'lead': lead, 'text': text, 'flips': flips}, (depth, -length(text))) from unwrapped
);
