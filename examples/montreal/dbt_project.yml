name: montreal
config-version: 2
profile: montreal

flags:
  send_anonymous_usage_stats: false

models:
  montreal:
    +materialized: table

vars:
  headroom_records: "{{ ref('montreal', 'fitting_collisions') }}"
  headroom_outcome: severity
  headroom_exclude: [collision_id]
  headroom_held_out: is_validation
  headroom_categorical:
    - month
    - vehicles_involved
    - road_surface
    - lighting
    - surroundings
    - road_category
    - location_along_road
    - road_configuration
    - weather
