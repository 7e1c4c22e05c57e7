# The server with a memory store. Each overlay gives it a durable one.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespace.yaml, deployment.yaml, service.yaml, network-policy.yaml]
namespace: tictactoe
labels:
  - pairs: {app.kubernetes.io/name: tictactoe}
    includeSelectors: true
