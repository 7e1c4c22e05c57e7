# The sqlite overlay with its file at rest, so that `restore` can replace it. The pod has the volume,
# but keeps nothing there and answers nobody.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../sqlite]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/args
        value: [--store=memory, "--listen=127.0.0.1:0", --http_listen=, "--metrics_listen=0.0.0.0:9090"]
