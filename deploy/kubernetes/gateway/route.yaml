apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: tictactoe
spec:
  # Name your own Gateway. It holds the certificate, and must allow routes from this namespace.
  parentRefs:
    - {name: web, namespace: gateway}
  hostnames: [games.example]
  rules:
    - backendRefs:
        - {name: tictactoe, port: 8080}
      timeouts: {request: 0s}  # A watch lasts as long as its game.
