apiVersion: apps/v1
kind: Deployment
metadata:
  name: tictactoe
spec:
  template:
    spec:
      containers:
        - name: server
          env:
            - {name: TICTACTOE_TLS_CERT, value: /tls/tls.crt}
            - {name: TICTACTOE_TLS_KEY, value: /tls/tls.key}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: tictactoe-tls}
