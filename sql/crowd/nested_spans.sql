-- Overlapping 2-match spans of opposite polarity (Hanawa et al., Table 5): PRO with SUP, and
-- PRO_BY with SUP_BY. In another label set, every two labels are compared.
create or replace view nested_spans as
select *
from label_overlaps(2)
where (first_label = 'PRO' and second_label = 'SUP')
    or (first_label = 'PRO_BY' and second_label = 'SUP_BY')
    or not list_has_any([first_label, second_label], ['PRO', 'SUP', 'PRO_BY', 'SUP_BY']);
