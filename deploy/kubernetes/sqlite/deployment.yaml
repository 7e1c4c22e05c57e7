apiVersion: apps/v1
kind: Deployment
metadata:
  name: tictactoe
spec:
  replicas: 1
  strategy: {type: Recreate}  # One server at a time may hold the file.
  template:
    spec:
      containers:
        - name: server
          env:
            - {name: TICTACTOE_STORE, value: "sqlite:/data/games.db"}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: tictactoe}
