# Puts the board and the JSON API on the web. Add it to an overlay with `components: [../ingress]`,
# and put your own name in place of games.example in this folder.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [ingress.yaml]
patches:
  - path: deployment.yaml
