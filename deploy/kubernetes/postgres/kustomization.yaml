# Several replicas on the PostgreSQL whose URL is in the Secret tictactoe-store.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tictactoe
resources: [../base, scaling.yaml, network.yaml]
patches:
  - path: deployment.yaml
