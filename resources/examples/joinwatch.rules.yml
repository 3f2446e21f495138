# Prometheus alert rules for the file that `joinwatch record --metrics-file` keeps.
groups:
  - name: joinwatch
    rules:
      # The diagnosis is no label of these, since a change of it would start the alert again.
      - alert: SearchSyncCritical
        expr: joinwatch_status == 2
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: "Search is stale or a sync limit is broken on {{ $labels.pipeline }}"
          diagnosis: &diagnosis >-
            {{ with printf "joinwatch_diagnosis{pipeline=%q}" $labels.pipeline | query }}{{ . | first | label "diagnosis" }}{{ end }}

      - alert: SearchSyncUnknown
        expr: joinwatch_status == 3
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "JoinWatch cannot tell whether search is fresh on {{ $labels.pipeline }}"

      - alert: SearchSyncWarning
        expr: joinwatch_status == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Search is behind or near a sync limit on {{ $labels.pipeline }}"
          diagnosis: *diagnosis

      # A recorder that has died leaves its last figures standing, or takes its file away.
      - alert: JoinWatchSilent
        expr: >-
          changes(joinwatch_window_end_timestamp_seconds[3m]) == 0
          or (last_over_time(joinwatch_window_end_timestamp_seconds[1d])
              unless joinwatch_window_end_timestamp_seconds)
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "JoinWatch has stopped reporting on {{ $labels.pipeline }}"
