# For `promtool test rules`. Each case lists every alert that must be firing at its end.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
  - name: A good day
    interval: 1m
    input_series:
      - {series: 'tictactoe_store_up', values: 1x10}
      - {series: 'tictactoe_damaged_reads_total', values: 3x10}
      - {series: 'tictactoe_scheduler_lag_seconds', values: 1x10}
      - {series: 'tictactoe_store_queue_depth', values: 100x10}
      - {series: 'tictactoe_caller_calls_total{caller="chat",outcome="limited"}', values: 0+1x10}
      - {series: 'tictactoe_caller_files_unusable', values: 0x10}
      - {series: 'tictactoe_refused_connections_total', values: 3x10}
      - {series: 'tictactoe_calls_total{method="WatchFeed",code="OUT_OF_RANGE"}', values: 3x10}
      - {series: 'tictactoe_calls_total{method="MakeMove",code="RESOURCE_EXHAUSTED"}', values: 0+2x10}
      - {series: 'tictactoe_http_responses_total{status="2xx"}', values: 0+600x10}
      - {series: 'tictactoe_http_responses_total{status="5xx"}', values: 0+1x10}
      - {series: 'tictactoe_job_lag_seconds{kind="pool"}', values: 1x10}
      - {series: 'tictactoe_jobs_total{kind="pool",outcome="failed"}', values: 0 5x9}
      - {series: 'tictactoe_seeks_total{outcome="lapsed"}', values: 0+9x10}
      - {series: 'tictactoe_seeks_total{outcome="paired"}', values: 0+2x10}
      - {series: 'tictactoe_pushes_total{outcome="failed"}', values: 0+9x10}
      - {series: 'tictactoe_pushes_total{outcome="taken"}', values: 0+90x10}
      - {series: 'tictactoe_calls_total{method="RedeemLinkCode",code="PERMISSION_DENIED"}', values: 0+2x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: []
  - name: One replica of two cannot write
    interval: 1m
    input_series:
      - {series: 'tictactoe_store_up{instance="a"}', values: 0x10}
      - {series: 'tictactoe_store_up{instance="b"}', values: 1x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TictactoeReplicaCannotWrite"}', value: 1}
  - name: Every server has stopped
    interval: 1m
    input_series:
      - {series: 'tictactoe_store_up', values: 1x3 stale}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TictactoeNoServer"}', value: 1}
  - name: One caller is over its own limit
    interval: 1m
    input_series:
      - {series: 'tictactoe_store_up', values: 1x10}
      - {series: 'tictactoe_calls_total{method="MakeMove",code="RESOURCE_EXHAUSTED"}', values: 0+600x10}
      - {series: 'tictactoe_caller_calls_total{caller="chat",outcome="limited"}', values: 0+600x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TictactoeCallerLimited"}', value: 1}
  - name: Everything else at once
    interval: 1m
    input_series:
      - {series: 'tictactoe_store_up', values: 0x10}
      - {series: 'tictactoe_damaged_reads_total', values: 0+1x10}
      - {series: 'tictactoe_scheduler_lag_seconds', values: 6x10}
      - {series: 'tictactoe_store_queue_depth', values: 6000x10}
      - {series: 'tictactoe_caller_files_unusable', values: 1x10}
      - {series: 'tictactoe_refused_connections_total', values: 0+1x10}
      - {series: 'tictactoe_calls_total{method="WatchFeed",code="OUT_OF_RANGE"}', values: 0+1x10}
      - {series: 'tictactoe_caller_calls_total{caller="chat",outcome="limited"}', values: 0x10}
      - {series: 'tictactoe_calls_total{method="MakeMove",code="RESOURCE_EXHAUSTED"}', values: 0+600x10}
      - {series: 'tictactoe_http_responses_total{status="2xx"}', values: 0+600x10}
      - {series: 'tictactoe_http_responses_total{status="5xx"}', values: 0+60x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TictactoeStoreDown"}', value: 1}
          - {labels: '{alertname="TictactoeGameDamaged"}', value: 1}
          - {labels: '{alertname="TictactoeSchedulerLate"}', value: 1}
          - {labels: '{alertname="TictactoeStoreQueueLong"}', value: 1}
          - {labels: '{alertname="TictactoeLimitReached"}', value: 1}
          - {labels: '{alertname="TictactoeCallersFileIgnored"}', value: 1}
          - {labels: '{alertname="TictactoeConnectionsRefused"}', value: 1}
          - {labels: '{alertname="TictactoeHttpFailing"}', value: 1}
          - {labels: '{alertname="TictactoeFeedCursorExpired"}', value: 1}
  - name: A bad evening for the club
    interval: 1m
    input_series:
      - {series: 'tictactoe_store_up', values: 1x20}
      - {series: 'tictactoe_job_lag_seconds{kind="pool"}', values: 0+60x20}
      - {series: 'tictactoe_jobs_total{kind="rating",outcome="failed"}', values: 0+6x20}
      - {series: 'tictactoe_seeks_total{outcome="lapsed"}', values: 0+9x20}
      - {series: 'tictactoe_seeks_total{outcome="paired"}', values: 4x20}
      - {series: 'tictactoe_pushes_total{outcome="failed"}', values: 0+9x20}
      - {series: 'tictactoe_pushes_total{outcome="taken"}', values: 7x20}
      - {series: 'tictactoe_calls_total{method="RedeemLinkCode",code="PERMISSION_DENIED"}', values: 0+600x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TictactoeJobsFailing"}', value: 1}
          - {labels: '{alertname="TictactoeJobsLate"}', value: 1}
          - {labels: '{alertname="TictactoeLinkCodesGuessed"}', value: 1}
          - {labels: '{alertname="TictactoeNobodyPaired"}', value: 1}
          - {labels: '{alertname="TictactoePushFailing"}', value: 1}
