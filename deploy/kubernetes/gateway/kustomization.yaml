# As ../ingress, for a cluster with the Gateway API. Add it to an overlay with
# `components: [../gateway]`, and put your own name in place of games.example in this folder.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [route.yaml]
patches:
  - path: deployment.yaml
