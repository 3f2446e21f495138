# For `promtool test rules`.
rule_files:
  - ../../../resources/examples/joinwatch.rules.yml
evaluation_interval: 15s
tests:
  - name: a critical status fires once it has held, with its diagnosis, and ends
    interval: 15s
    input_series:
      - series: 'joinwatch_status{pipeline="shop"}'
        values: 0 2 0 0 2 2 2 2 0
      - series: 'joinwatch_diagnosis{pipeline="shop",diagnosis="sync_stopped"}'
        values: _ _ _ _ 1 1 1 1 stale
    alert_rule_test:
      - { eval_time: 30s, alertname: SearchSyncCritical }
      - eval_time: 90s
        alertname: SearchSyncCritical
        exp_alerts:
          - exp_labels: { pipeline: shop, severity: critical }
            exp_annotations:
              summary: Search is stale or a sync limit is broken on shop
              diagnosis: sync_stopped
      - { eval_time: 2m, alertname: SearchSyncCritical }

  - name: unknown and warning wait longer
    interval: 1m
    input_series:
      - series: 'joinwatch_status{pipeline="blind"}'
        values: 3x20
      - series: 'joinwatch_status{pipeline="busy"}'
        values: 1x20
      - series: 'joinwatch_diagnosis{pipeline="busy",diagnosis="near_limit"}'
        values: 1x20
    alert_rule_test:
      - { eval_time: 4m, alertname: SearchSyncUnknown }
      - { eval_time: 14m, alertname: SearchSyncWarning }
      - eval_time: 6m
        alertname: SearchSyncUnknown
        exp_alerts:
          - exp_labels: { pipeline: blind, severity: warning }
            exp_annotations: { summary: JoinWatch cannot tell whether search is fresh on blind }
      - eval_time: 16m
        alertname: SearchSyncWarning
        exp_alerts:
          - exp_labels: { pipeline: busy, severity: warning }
            exp_annotations: { summary: Search is behind or near a sync limit on busy, diagnosis: near_limit }

  - name: a file that stands still or has gone is noticed, and one that moves is not
    interval: 1m
    input_series:
      - series: 'joinwatch_window_end_timestamp_seconds{pipeline="alive"}'
        values: 0+60x15
      - series: 'joinwatch_window_end_timestamp_seconds{pipeline="frozen"}'
        values: 0 60 120 180x12
      - series: 'joinwatch_window_end_timestamp_seconds{pipeline="gone"}'
        values: 0 60 120 180 stale
    alert_rule_test:
      - { eval_time: 3m, alertname: JoinWatchSilent }
      - eval_time: 12m
        alertname: JoinWatchSilent
        exp_alerts:
          - exp_labels: { pipeline: frozen, severity: warning }
            exp_annotations: { summary: JoinWatch has stopped reporting on frozen }
          - exp_labels: { pipeline: gone, severity: warning }
            exp_annotations: { summary: JoinWatch has stopped reporting on gone }
