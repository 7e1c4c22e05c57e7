# Resolves to every ready pod, so that a client can spread its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: tictactoe-replicas
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: tictactoe}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
