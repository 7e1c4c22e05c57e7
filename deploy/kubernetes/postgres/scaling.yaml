apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tictactoe
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tictactoe}
  minReplicas: 3
  # A rollout adds one, and five that are draining. At five connections each, that is within
  # PostgreSQL's default of 100.
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tictactoe
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tictactoe}
