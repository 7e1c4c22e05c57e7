apiVersion: v1
kind: Service
metadata:
  name: tictactoe
spec:
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
