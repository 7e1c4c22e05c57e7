apiVersion: apps/v1
kind: Deployment
metadata:
  name: tictactoe
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # The server reads TICTACTOE_*, and a Service of this name would set some.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: tictactoe:1.2.0
          args:
            - --listen=0.0.0.0:50051
            - --http_listen=0.0.0.0:8080
            - --http_hosts=tictactoe,tictactoe.tictactoe,tictactoe.tictactoe.svc,tictactoe.tictactoe.svc.cluster.local
            - --metrics_listen=0.0.0.0:9090
            - --log_format=json
            # Sized for the memory limit below.
            - --max_watchers=10000
            - --memory_quota_mib=512
          env:
            - {name: TICTACTOE_STORE, value: memory}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          # Plain HTTP on their own port, because the kubelet's gRPC probe cannot speak TLS.
          startupProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /trafficz, port: metrics}
            periodSeconds: 2
            failureThreshold: 2
          resources:
            # No CPU limit: throttling would charge a bot's thinking to people's moves.
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
