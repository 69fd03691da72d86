-- A span's words. As in brat, a space joins the fragments of a discontinuous span.
create or replace macro span_text(text, start_char, end_char, fragments) as
case
    when fragments is null then substring(text, start_char + 1, end_char - start_char)
    else array_to_string(
        list_transform(fragments, lambda f: substring(text, f.start_char + 1, f.end_char - f.start_char)), ' '
    )
end;
