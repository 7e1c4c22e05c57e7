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
            - {name: TICTACTOE_PUBLIC_URL, value: "https://games.example"}
            # Narrow this to the addresses of the gateway's pods.
            - {name: TICTACTOE_TRUSTED_PROXIES, value: 10.0.0.0/8}
