sources:
  - name: headroom
    description: What you give Headroom.
    # In a package the root of the lineage is the model or source that headroom_records names.
    config:
      enabled: "{{ (target.profile_name == 'headroom_standalone') | as_bool }}"
    tables:
      - name: your_records
        description: >
          The file, table or view that `headroom_records` names, with one row for each record; the French road
          crashes if you name none. It also stands for `headroom_test_records`. Only the models that depend on it here ever read it.
