# Ends what servers have started. It takes orders, one a line:
#   own NAME...   what to end when the input ends, which it does however the app ends
#   end NAME...   what to end now
# A name is a process group, as -ID, or a mark in the environment, as VARIABLE=VALUE.
trap '' HUP INT TERM

# Only Linux lists them. If one can open windows, they may be the user's browser, and are spared.
marked() {
  ids=$(grep -lzxF "$1" /proc/[0-9]*/environ | cut -d / -f 3)
  for id in $ids; do
    grep -qE '/lib(X11|xcb|wayland-client)[.]so' "/proc/$id/maps" && return
  done
  echo $ids
}

signal() {
  kind=$1 targets=
  shift
  for name; do
    case $name in
    -*) targets="$targets $name" ;;
    *) targets="$targets $(marked "$name")" ;;
    esac
  done
  set -- $targets
  [ $# -gt 0 ] || return 1
  kill -s "$kind" -- "$@"
  return 0
}

end() {
  signal TERM "$@" && sleep 1 && signal KILL "$@"
}

while read -r order names; do
  case $order in
  own) owned=$names ;;
  end) end $names & ;;
  esac
done
end $owned
