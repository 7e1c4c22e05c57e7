apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tictactoe
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
