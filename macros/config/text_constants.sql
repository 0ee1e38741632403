{# The tuned constants of text and embedding columns, each with its reason. docs/text.md states the rules. #}
{% macro headroom_get_text_constant(name) %}
    {% set constants = {} %}

    {# A column with fewer values is an ordinary category, whatever they are. #}
    {% do constants.update(min_values=20) %}
    {# A category with up to 32 values is one-hot encoded whole. With more, words help to predict the values of under 20 records,
       so those must hold 1% of the records. #}
    {% do constants.update(max_plain_category_values=32, min_frequent_records=20, min_rare_share=0.01) %}
    {# Labels are shorter than this, so longer strings are free text even if they repeat. #}
    {% do constants.update(min_sentence_words=7) %}
    {# About 800 words. This bounds the cost of one value. #}
    {% do constants.update(max_characters=5000) %}
    {# In the budget `ceiling_terms`, a free text or an embedding costs about as much as this many features. #}
    {% do constants.update(costed_features=50) %}
    {# Each row has dozens of terms, so `feature_shift` compares at most this many rows a side: a standard error of 0.004. #}
    {% do constants.update(max_shift_rows=10000) %}
    {# On the 108 tables of the STRABLE benchmark, the mean score rose from 0.690 with TF-IDF to 0.797 with a large language model
       and a pretrained tabular model. That is this share of the gap to 1, which no learning curve of TF-IDF can show. #}
    {% do constants.update(language_model_excess_risk=0.35) %}

    {{ return(constants[name]) }}
{% endmacro %}
