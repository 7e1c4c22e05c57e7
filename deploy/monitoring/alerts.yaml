# Prometheus rules. deploy/runbook.md says what to do about each.
groups:
  - name: tictactoe
    rules:
      - alert: TictactoeNoServer
        expr: absent(tictactoe_store_up)
        for: 1m
        labels: {severity: page}
        annotations: {summary: "No server is running, or none can be scraped."}
      - alert: TictactoeStoreDown
        expr: max(tictactoe_store_up) == 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "No replica can write to the store."}
      - alert: TictactoeReplicaCannotWrite
        expr: tictactoe_store_up == 0 and on () max(tictactoe_store_up) == 1
        for: 30s
        labels: {severity: ticket}
        annotations: {summary: "One replica cannot write, although others can."}
      - alert: TictactoeGameDamaged
        expr: increase(tictactoe_damaged_reads_total[10m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "A stored game fails its checks."}
      - alert: TictactoeSchedulerLate
        expr: tictactoe_scheduler_lag_seconds > 5
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Timeouts and bots' moves are late."}
      - alert: TictactoeStoreQueueLong
        expr: tictactoe_store_queue_depth > 5000
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Calls come faster than the store commits."}
      - alert: TictactoeLimitReached
        expr: >-
          sum(rate(tictactoe_calls_total{code="RESOURCE_EXHAUSTED"}[5m]))
          - sum(rate(tictactoe_caller_calls_total{outcome="limited"}[5m])) > 1
        labels: {severity: ticket}
        annotations: {summary: "Callers are meeting one of the server's limits."}
      - alert: TictactoeCallerLimited
        expr: sum by (caller) (rate(tictactoe_caller_calls_total{outcome="limited"}[5m])) > 1
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "A caller keeps meeting its own limits."}
      - alert: TictactoeCallersFileIgnored
        expr: tictactoe_caller_files_unusable == 1
        for: 1m
        labels: {severity: ticket}
        annotations: {summary: "A changed key file or callers file is bad, and the old one is still in use."}
      - alert: TictactoeConnectionsRefused
        expr: increase(tictactoe_refused_connections_total[5m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "Connections are being turned away."}
      - alert: TictactoeHttpFailing
        expr: >-
          sum(rate(tictactoe_http_responses_total{status="5xx"}[5m]))
          / sum(rate(tictactoe_http_responses_total[5m])) > 0.05
        for: 2m
        labels: {severity: page}
        annotations: {summary: "More than one HTTP request in twenty fails."}
      - alert: TictactoeFeedCursorExpired
        expr: sum(increase(tictactoe_calls_total{method="WatchFeed",code="OUT_OF_RANGE"}[10m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "The reader of a feed has lost its place."}
      - alert: TictactoeJobsLate
        expr: min by (kind) (tictactoe_job_lag_seconds) > 30
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Pairing, rounds, ratings or other jobs are falling behind."}
      - alert: TictactoeJobsFailing
        expr: sum by (kind) (increase(tictactoe_jobs_total{outcome="failed"}[5m])) > 0
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "A job keeps failing."}
      - alert: TictactoeNobodyPaired
        expr: >-
          sum(increase(tictactoe_seeks_total{outcome="lapsed"}[30m])) > 20
          and sum(increase(tictactoe_seeks_total{outcome!="lapsed"}[30m])) == 0
        labels: {severity: ticket}
        annotations: {summary: "People are seeking games, and none is getting one."}
      - alert: TictactoePushFailing
        expr: >-
          sum(increase(tictactoe_pushes_total{outcome="failed"}[30m]))
          > 10 + sum(increase(tictactoe_pushes_total{outcome="taken"}[30m]))
        labels: {severity: ticket}
        annotations: {summary: "Most messages to push services are not taken."}
      - alert: TictactoeLinkCodesGuessed
        expr: sum(rate(tictactoe_calls_total{method="RedeemLinkCode",code="PERMISSION_DENIED"}[5m])) > 1
        labels: {severity: ticket}
        annotations: {summary: "Somebody is trying many link codes."}
