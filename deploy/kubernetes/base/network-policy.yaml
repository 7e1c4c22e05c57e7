apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tictactoe
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tictactoe}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: tictactoe}
        - namespaceSelector:
            matchLabels: {tictactoe-client: "true"}
      ports: [{port: grpc}, {port: http}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: metrics}]
  egress:
    - ports: [{port: 53}, {port: 53, protocol: UDP}]
    # Web Push. The push services have no fixed addresses, but none is a private one.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 443}]
