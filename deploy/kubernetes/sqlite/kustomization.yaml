# One replica, with SQLite on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tictactoe
resources: [../base, volume.yaml]
patches:
  - path: deployment.yaml
