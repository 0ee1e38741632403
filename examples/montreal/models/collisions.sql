{#- Each column's name in the publisher's files, then in the chapter's. The two victim columns leak
    the outcome and roadworks is almost always blank, so they are not features. -#}
{%- set key_columns = {
    'collision_id': 'no_seq_coll|id',
    'collision_year': 'an|year',
    'region': 'reg_adm|region',
    'severity_label': 'gravite|severity',
} -%}
{%- set feature_columns = {
    'month': 'ms_accdn|month',
    'time_of_day': 'hr_accdn|hour',
    'day_of_week': 'jr_semn_accdn|wkdy_wknd',
    'vehicles_involved': 'nb_veh_impliques_accdn|num_veh',
    'speed_limit': 'vitesse_autor|spd_lim',
    'type_of_collision': 'cd_genre_accdn|accdn_type',
    'road_surface': 'cd_etat_surfc|rd_cond',
    'lighting': 'cd_eclrm|light',
    'surroundings': 'cd_envrn_accdn|zone',
    'road_category': 'cd_categ_route|pub_priv_rd',
    'road_alignment': 'cd_aspct_route|aspect',
    'location_along_road': 'cd_locln_accdn|long_loc',
    'road_configuration': 'cd_confg_route|rd_confg',
    'weather': 'cd_cond_meteo|weather',
    'car_or_light_truck': 'ind_auto_camion_leger|lt_trk',
    'heavy_vehicle': 'ind_veh_lourd|hvy_veh',
    'motorcycle_or_moped': 'ind_moto_cyclo|mtrcyc',
    'bicycle': 'ind_velo|bicyc',
} -%}

-- The dialect is explicit, so that nothing is auto-detected. normalize_names removes the tabs and quotes
-- from three of the publisher's column names, and puts an underscore before a keyword such as year.
with reports as (
    select
        row_number() over () as file_row_number,
        {%- for name, pattern in dict(key_columns, **feature_columns).items() %}
        nullif(trim(coalesce(*columns('^_?({{ pattern }})$'))), '') as "{{ name }}",
        {%- endfor %}
    from read_csv(
        {{ headroom.headroom_quote_literal(var('montreal_folder', 'data') ~ '/*_20[0-9][0-9].csv*') }},
        header = true, delim = ',', quote = '"', escape = '"', comment = '', skip = 0,
        all_varchar = true, normalize_names = true, union_by_name = true
    )
),

-- The publisher's French values, as the chapter's files spell them.
translations as (
    select map {
        'O': 'Y', 'SEM': 'WKDY', 'FDS': 'WKND', 'Droit': 'Straight', 'Courbe': 'Curve',
        'véhicule': 'vehicle', 'piéton': 'pedestrian', 'cycliste': 'cyclist',
        'objet fixe': 'fixed object', 'sans collision': 'no collision', 'autre': 'other'
    } as english
),

-- Numeric codes are spelled 01 or 1.0, and become 1.
translated as (
    select
        row_number() over (order by collision_year, file_row_number) as row_index,
        collision_id,
        case
            when severity_label in ('Mortel ou grave', 'Fatal or serious') then 'serious or fatal'
            when severity_label in ('Léger', 'Minor') then 'minor injury'
            when severity_label in (
                'Dommages matériels seulement', 'Dommages matériels inférieurs au seuil de rapportage',
                'Material damage only', 'Material damage below the reporting threshold'
            ) then 'damage only'
            else error(concat('Collision ', collision_id, ' has the unknown severity "', severity_label, '".'))
        end as severity,
        {%- for name in feature_columns %}
        coalesce(english["{{ name }}"], regexp_replace("{{ name }}", '^0*(\d+)(\.0)?$', '\1')) as "{{ name }}",
        {%- endfor %}
    from reports
    cross join translations
    where region = 'Montréal (06)' and collision_year::integer between 2011 and 2022
)

-- In the publisher's files, a lighting code of 0 means blank.
select * replace (nullif(lighting, '0') as lighting)
from translated
