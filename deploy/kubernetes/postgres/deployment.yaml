apiVersion: apps/v1
kind: Deployment
metadata:
  name: tictactoe
spec:
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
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
            # Long enough for endpoints and DNS to drop the pod before it stops answering.
            - {name: TICTACTOE_DRAIN_DELAY, value: 10s}
