# Ends what servers have started. It takes orders, one a line:
#   own NAME...   what to end when the input ends, which it does however the app ends
#   end NAME...   what to end now
# A name is a process group, as -ID, or a mark in the environment, as VARIABLE=VALUE.
trap '' HUP INT TERM

terminal_of() {
  sed 's/.*) //' "/proc/$1/stat" | cut -d ' ' -f 5
}

# Only Linux lists them. They are spared if one can open windows or has a terminal of its own,
# as they may then be the user's browser, or shells in a tmux that a tool started.
marked() {
  ids=$(grep -lzxF "$1" /proc/[0-9]*/environ | cut -d / -f 3)
  for id in $ids; do
    grep -qE '/lib(X11|xcb|wayland-client)[.]so' "/proc/$id/maps" && return
    case $(terminal_of "$id") in '' | 0 | "$(terminal_of $$)") ;; *) return ;; esac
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
