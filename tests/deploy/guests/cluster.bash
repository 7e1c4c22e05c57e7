# A Kubernetes cluster of two guests. Its control plane, DNS, PostgreSQL and ingress controller run
# beside them, in the same private network. Nothing in it enforces a network policy.
# shellcheck disable=SC2154  # It follows guests.bash.

registry=registry.test
store_url=postgresql://games:test@$host/games

# daemon NAME COMMAND...: it runs until the check ends.
daemon() { "${@:2}" &>"$work/$1.log" </dev/null & }

# pack_image NAME FOLDER CONFIG: makes an archive of one layer, for the nodes to import.
pack_image() {
  local parts
  parts=$(mktemp -d -p "$work")
  tar --create --numeric-owner --file="$parts/layer.tar" --directory="$2" .
  jq --null-input --argjson config "$3" --arg layer "sha256:$(sha256sum <"$parts/layer.tar" | cut -d' ' -f1)" \
    '{architecture: "amd64", os: "linux", config: $config, rootfs: {type: "layers", diff_ids: [$layer]}}' \
    >"$parts/config.json"
  jq --null-input --arg name "$registry/$1" \
    '[{Config: "config.json", RepoTags: [$name], Layers: ["layer.tar"]}]' >"$parts/manifest.json"
  tar --create --file="$work/shared/${1/:/-}.tar" --directory="$parts" layer.tar config.json manifest.json
}

# pack_server TREE: the image that the tree's Dockerfile describes, from its build/.
pack_server() {
  local version files config
  version=$("$1/build/bin/tictactoe-server" --version | cut -d' ' -f2)
  files=$work/image-$version
  "$1/deploy/gather-image" "$files" "$1"/build/bin/{tictactoe-server,tictactoe}
  install --directory --owner=65532 --group=65532 "$files/data"
  config=$(jq --null-input --raw-input '[inputs | split(" ")] | {
    User: map(select(.[0] == "USER"))[0][1],
    Env: map(select(.[0] == "ENV") | .[1:][]),
    Entrypoint: (map(select(.[0] == "ENTRYPOINT"))[0][1] | fromjson)}' "$1/deploy/Dockerfile")
  pack_image "tictactoe:$version" "$files" "$config"
}

# Each pod has a container that only holds its namespaces.
pack_pause() {
  mkdir "$work/pause"
  gcc -static -s -x c -o "$work/pause/pause" - <<<'#include <unistd.h>
    int main(void) { for (;;) pause(); }'
  pack_image pause:1 "$work/pause" '{"User": "65535", "Entrypoint": ["/pause"]}'
}

start_control_plane() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,1,system:masters" >"$work/tokens.csv"
  openssl genrsa -out "$work/accounts.key" 2048 2>/dev/null
  daemon etcd etcd --data-dir="$work/etcd" --unsafe-no-fsync
  daemon api kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address="$host" \
    --advertise-address="$host" --cert-dir="$work/certs" --token-auth-file="$work/tokens.csv" \
    --authorization-mode=RBAC --service-account-{key,signing-key}-file="$work/accounts.key" \
    --service-account-issuer="https://$host:6443" --service-cluster-ip-range=10.96.0.0/24 \
    --kubelet-preferred-address-types=InternalIP
  export KUBECONFIG=$work/shared/kubeconfig KUBECACHEDIR=$work/kubectl
  within 60 test -s "$work/certs/apiserver.key"
  {
    kubectl config set-cluster test --server="https://$host:6443" --embed-certs \
      --certificate-authority="$work/certs/apiserver.crt"
    kubectl config set-credentials admin --token="$token"
    kubectl config set-context test --cluster=test --user=admin
    kubectl config use-context test
  } >/dev/null
  within 120 kubectl get --raw /readyz
  daemon controllers kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false \
    --secure-port=0 --service-account-private-key-file="$work/accounts.key" \
    --root-ca-file="$work/certs/apiserver.crt"
  daemon scheduler kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0
}

# With kubeadm's times to live, which the pods' drain has to outlast.
start_dns() {
  cat >"$work/Corefile" <<END
.:53 {
  bind $host
  kubernetes cluster.local {
    kubeconfig $KUBECONFIG test
    ttl 30
  }
  cache 30
}
END
  daemon dns coredns -conf "$work/Corefile"
  printf 'nameserver %s\nsearch svc.cluster.local\noptions ndots:5\n' "$host" >"$work/shared/resolv.conf"
  mount --bind "$work/shared/resolv.conf" /etc/resolv.conf
}

start_postgres() {
  local bin=(/usr/lib/postgresql/*/bin) as_postgres=(setpriv --reuid=postgres --regid=postgres --clear-groups)
  install --directory --owner=postgres "$work/postgres"
  "${as_postgres[@]}" "${bin[0]}/initdb" --no-sync --pgdata="$work/postgres" --auth=trust >/dev/null
  # SCRAM's hashing takes longer under emulation than a server waits for a connection.
  echo 'host all all 10.0.0.0/8 password' >>"$work/postgres/pg_hba.conf"
  daemon postgres "${as_postgres[@]}" "${bin[0]}/postgres" -D "$work/postgres" -h "$host" -k "$work/postgres"
  within 60 psql --host="$work/postgres" --username=postgres \
    --command="CREATE USER games PASSWORD 'test'" --command='CREATE DATABASE games OWNER games'
}

start_ingress_controller() {
  kubectl apply -f - <<END
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: traefik}
spec: {controller: traefik.io/ingress-controller}
END
  daemon traefik traefik --global.checknewversion=false --providers.kubernetesingress \
    --entrypoints.web.address=127.0.0.1:443 --entrypoints.web.http.tls=true
}

start_cluster() {
  mkdir "$work/shared"
  lay_network
  start_control_plane
  start_dns
  start_postgres
  pack_pause
  pack_server "$checkout"
  pack_server "$release"
  cp "$(command -v kubelet)" "$(command -v kube-proxy)" "$here/join-cluster" "$work/shared"
  for node in 1 2; do
    boot "$node"
    ip route add "10.88.$node.0/24" via "10.77.0.1$node"
    { within 240 in_guest "$node" true && in_guest "$node" "./join-cluster $node"; } &
  done
  ip route add 10.96.0.0/24 via 10.77.0.11
  within 400 kubectl wait --for=condition=Ready node/node1 node/node2
}
