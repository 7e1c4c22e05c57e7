apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tictactoe
spec:
  ingressClassName: traefik  # `kubectl get ingressclass` lists yours.
  tls:
    - {hosts: [games.example], secretName: tictactoe-web}
  rules:
    - host: games.example
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: tictactoe, port: {name: http}}
