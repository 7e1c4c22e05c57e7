# TLS on the gRPC and HTTP ports, from the Secret tictactoe-tls. Add it to an overlay with
# `components: [../tls]`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: deployment.yaml
