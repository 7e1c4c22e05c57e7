# What the checks in virtual machines share. The guests run under QEMU's emulation, in a private
# network namespace, so nothing here changes this machine's network, control groups or kernel.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
here=$checkout/tests/deploy/guests
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tictactoe
release=$cache/release-52f5693
root=$cache/guest-root
host=10.77.0.1

step() { echo "-- $*, at ${SECONDS}s"; }

# within SECONDS COMMAND...: repeats the command until it succeeds.
within() {
  local end=$((SECONDS + $1))
  until "${@:2}" &>"$work/attempt.log"; do
    if ((SECONDS > end)); then
      echo "Still failing after $1 s: ${*:2}" | cat - "$work/attempt.log" >&2
      return 1
    fi
    sleep 1
  done
}

# Builds the last release, from this repository's history, to upgrade from.
build_release() {
  [[ -d $release/package ]] && return
  rm -rf "$release"
  mkdir -p "$release"
  git -C "$checkout" archive "${release##*-}" | tar -x -C "$release"
  "$release/deploy/install-packages" build package
  cmake -S "$release" -B "$release/build" -G Ninja -DTICTACTOE_BUILD_TESTS=OFF >/dev/null
  cmake --build "$release/build" >/dev/null
  cpack --config "$release/build/CPackConfig.cmake" -B "$release/package" >/dev/null
}

# Runs the calling script again, with a new folder in $work, where it has a network of its own.
# Whatever it starts there ends with it.
enter_private_network() {
  work=$(mktemp -d -p /var/tmp)
  trap 'rm -rf "$work"' EXIT
  chmod 755 "$work"
  work=$work unshare --net --mount --pid --fork --kill-child --mount-proc "$0" inside
}

lay_network() {
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  ip link set lo up
  ip link add bridge type bridge
  ip address add "$host/24" dev bridge
  ip link set bridge up
}

# boot N: starts a guest at 10.77.0.1N, whose /shared is a copy of $work/shared.
boot() {
  mkdir -p "$root/shared"
  mount --bind "$work/shared" "$root/shared"
  mke2fs -q -t ext4 -d "$root" "$work/disk$1" 8G >/dev/null
  umount "$root/shared"
  ip tuntap add "tap$1" mode tap
  ip link set "tap$1" master bridge up
  local kernel_flags=(root=/dev/nvme0n1 rw rootwait console=ttyS0 quiet mitigations=off tsc=reliable
    net.ifnames=0 "systemd.hostname=node$1" "systemd.setenv=ADDRESS=10.77.0.1$1")
  # With a thread for each processor, the guest's kernel can lock up.
  qemu-system-x86_64 -nodefaults -display none -no-reboot -accel tcg,thread=single,tb-size=1024 \
    -machine q35 -cpu Westmere -smp 2 -m 6G -serial "file:$work/console$1.log" \
    -kernel "$root/vmlinuz" -append "${kernel_flags[*]}" -pidfile "$work/guest$1.pid" \
    -drive "file=$work/disk$1,format=raw,if=none,id=disk,cache=unsafe" -device nvme,drive=disk,serial=1 \
    -netdev "tap,id=net,ifname=tap$1,script=no,downscript=no" \
    -device "virtio-net-pci,netdev=net,romfile=,mac=52:54:00:00:00:0$1" -daemonize
}

# in_guest N SCRIPT: runs it as root in the guest's /shared, and fails if it does.
in_guest() {
  local output
  output=$(socat -t 600 - "TCP:10.77.0.1$1:7000,connect-timeout=3" <<<"$2")
  sed '$d' <<<"$output"
  [[ $output == *"exit 0" ]]
}

# recipe PAGE HEADING: prints the shell commands under that heading of a page of the manual.
recipe() {
  awk -v heading="$2" '
    /^```/ { fenced = !fenced; wanted = fenced && $0 == "```sh" && section == heading; next }
    /^#+ / && !fenced { section = $0; sub(/^#+ /, "", section) }
    wanted { print; found = 1 }
    END { if (!found) print "echo \"No commands under " heading "\" >&2; exit 1" }' "$checkout/$1"
}

# certify NAME STEM: makes STEM.crt and STEM.key, a certificate that is its own authority.
certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj "/CN=$1" \
    -addext "subjectAltName=DNS:$1" -out "$2.crt" -keyout "$2.key" 2>/dev/null
}
