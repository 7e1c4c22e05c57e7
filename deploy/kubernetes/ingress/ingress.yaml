apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tictactoe
  annotations:
    # A controller other than nginx needs its own way to pass each event on at once.
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
spec:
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
