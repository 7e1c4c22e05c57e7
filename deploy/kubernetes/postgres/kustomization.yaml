# Several replicas on the PostgreSQL whose URL is in the Secret tictactoe-store.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tictactoe
resources: [../base, scaling.yaml, replicas.yaml]
patches:
  - path: deployment.yaml
  # The way out to PostgreSQL, or to PgBouncer.
  - target: {kind: NetworkPolicy}
    patch: |
      - {op: add, path: /spec/egress/-, value: {ports: [{port: 5432}, {port: 6432}]}}
