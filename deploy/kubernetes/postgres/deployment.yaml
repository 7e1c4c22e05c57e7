apiVersion: apps/v1
kind: Deployment
metadata:
  name: tictactoe
spec:
  # A rollout does not count pods that are draining, but PostgreSQL does. At this pace there are at
  # most five of them.
  minReadySeconds: 10
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      terminationGracePeriodSeconds: 50
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tictactoe}
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tictactoe}
      containers:
        - name: server
          env:
            - name: TICTACTOE_STORE
              value: null
              valueFrom:
                secretKeyRef: {name: tictactoe-store, key: url}
            # Longer than the 30 s for which the cluster's DNS may still give out the pod.
            - {name: TICTACTOE_DRAIN_DELAY, value: 35s}
