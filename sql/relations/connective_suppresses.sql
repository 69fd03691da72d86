-- Whether a connective lowers its effect, as "prevents" and "protects against" do.
create or replace macro connective_suppresses(connective) as (
    select count(distinct word) % 2 = 1
    from polarity_affixes
    where is_prefix and flips and list_contains(regexp_extract_all(lower(connective), '[\pL-]+'), word)
);
