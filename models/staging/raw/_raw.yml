models:
  - name: headroom_raw_row_counts
    description: >
      One row for each distinct combination of raw values: the one pass over the records. Rows without an outcome stay,
      so that every input row is accounted for.
    columns:
      - &c1 {name: c1, description: "The raw value of the column with `column_id` 1. c2, c3, ... follow."}
      - &records {name: records, description: The number of records.}
      - {name: source_rows, description: "The number of input rows, which differs from `records` with `headroom_count`."}
      - &is_kept {name: is_kept, description: Whether the row has an outcome and at least one record.}

  - name: headroom_raw_prediction_counts
    description: >
      Like `headroom_raw_row_counts`, but also grouped by the user's predictions. Without `headroom_predictions` it is
      empty and does not read the records.
    columns:
      - *c1
      - {name: predicted_text, description: "The predicted class or number as raw text, or null."}
      - {name: probability_texts, description: "The text of each probability column, in the order of `headroom_predictions`, or null."}
      - *records
      - *is_kept

  - name: headroom_raw_values
    description: >
      One row for each spelling (distinct raw text) of each column. It parses plain numbers and ISO dates, and selects the
      columns that need locale parsing.
    columns:
      - &column_id {name: column_id, description: "The column's number, in the order of the names."}
      - {name: spelling, description: The raw value as text. It is empty for null.}
      - *records
      - {name: normalized_text, description: "The spelling trimmed, in lower case and in Unicode form NFC."}
      - {name: is_kind_evidence, description: "False for a missing-value marker or an infinity, which type inference ignores."}
      - {name: plain_kind, description: "`number`, `date` or `time` if the text parses without a locale, else null."}
      - {name: plain_number, description: The parsed number. A date or a time is in seconds.}
      - {name: is_regression_target, description: Whether the column is a numeric outcome or a prediction of it.}
      - {name: locale_text, description: "The input of the locale parsers, or null if they need not try."}

  - name: headroom_value_codes
    description: >
      One row for each distinct value of each column. It parses locale formats such as 1.234,5 € and 31/01/2024, infers
      each column's kind, merges the spellings of one value, and numbers the values. An ambiguous format stops the build.
    columns:
      - *column_id
      - {name: code, description: "The value's index in its column's sort order, from 0."}
      - {name: value, description: "The value as text, or null if it is missing."}
      - {name: kind, description: "The column's inferred data type: `category`, `number`, `date` or `time` (of day)."}
      - {name: number, description: "The value as a number. Dates and times are in seconds, and a date outcome in days."}
      - *records
      - {name: spellings, description: The raw texts that were merged into this value.}
      - {name: percentile_rank, description: "The value's mid-rank as a share of the records, from 0 to 1."}
      - {name: bin, description: "The decile (0 if not a number) in an ordered column of over 20 values, else the code."}
      - {name: reading, description: "The locale format that the column was parsed with, or null."}

  - name: headroom_texts
    description: >
      One row for each distinct value of each text or embedding column, the unlabelled test rows' included. Each is split
      once, here. The fits, the leak checks and `feature_shift` read it, but only if there is such a column.
    columns:
      - *column_id
      - {name: code, description: "The value's code, as in `headroom_values` or `headroom_test_rows`."}
      - {name: text, description: "The first 5,000 characters of a text, or null."}
      - {name: words, description: Its tokens in lower case.}
      - {name: numbers, description: "The numbers of an embedding, or null."}
