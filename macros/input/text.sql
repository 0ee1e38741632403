{# Recognizing and splitting text and embeddings. #}

{# Whether `text` has two words, or four characters of a script that is written without spaces. E-mail addresses are no words. #}
{% macro headroom_has_several_words(text) -%}
    case
        when not contains({{ text }}, ' ') and strlen({{ text }}) = length({{ text }}) then false
        when contains({{ text }}, '@') and regexp_full_match({{ text }}, '[^<>]{0,60}<\S+@\S+>|(\S+@\S+\s*)+') then false
        else regexp_matches({{ text }}, '(?s)\pL[\pL\pM].*\s\PL*\pL[\pL\pM]|[{{ headroom_get_unspaced_scripts() }}]{4}')
    end
{%- endmacro %}


{# Whether `text` is too long to be a label. #}
{% macro headroom_is_sentence(text) -%}
    {%- set space_count = headroom_get_text_constant('min_sentence_words') - 1 -%}
    case when contains({{ text }}, ' ') then regexp_matches({{ text }}, '(\S+\s+){{ '{%d}' % space_count }}\S') else false end
{%- endmacro %}


{% macro headroom_get_unspaced_scripts() -%}
    \p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}
{%- endmacro %}


{# The tokens of `text`, in lower case. A punctuation mark, an emoji or a character of an unspaced script is a token of its own. #}
{% macro headroom_split_words(text) -%}
    regexp_extract_all(lower(nfc_normalize({{ text }})), '[^\pZ\pC\pP\pS{{ headroom_get_unspaced_scripts() }}]+|[^\pZ\p{Cc}\p{Cf}]')
{%- endmacro %}


{# The items of `text` if it is a list of two or more numbers, as DuckDB, JSON or NumPy writes one. Else null. #}
{% macro headroom_split_numbers(text) -%}
    {%- set number = '([-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?|-?nan|-?inf|null|none)' -%}
    case
        when starts_with({{ text }}, '[') and regexp_full_match({{ text }}, '(?i)\[\s*{{ number }}([\s,]+{{ number }})+\s*\]')
            then list_filter(string_split(translate({{ text }}, e'[],\t\r\n', '      '), ' '), lambda item: item <> '')
    end
{%- endmacro %}
