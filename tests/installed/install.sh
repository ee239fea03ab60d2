# ./dev test-install: installs Vitrine as a user would, runs tests as a new user, and removes both.

test_user=vitrine-test-$$

# A first launch with an empty home, and the main job.
installed_tests=(tests/e2e/shell-demo.test.js tests/e2e/main-job.test.js)

# as_new_user BINARY TEST...
as_new_user() {
  as_root useradd --no-create-home --home-dir "$scratch/home" "$test_user" || return
  as_root unshare --mount bash tests/installed/without-checkout "$test_user" "$scratch" "$(node -p process.execPath)" "$@"
}

# Whatever ends the run, it leaves no user, package or scratch folder.
clean_up() {
  local status=$?
  set +e
  ! id "$test_user" >/dev/null 2>&1 || as_root userdel --force "$test_user"
  [[ ! ${installed_deb:-} ]] || apt_get purge --yes vitrine
  as_root rm -rf --one-file-system "$scratch"
  (exit $status)
  summarize
}

make_scratch() {
  scratch=$(mktemp -d /tmp/vitrine-install-XXXXXX)
  chmod 755 "$scratch"
  trap clean_up EXIT
}

test_deb_install() {
  has dpkg || stop 'This needs Debian or Ubuntu.'
  ! dpkg --status vitrine >/dev/null 2>&1 || stop 'The package vitrine is installed, and this test would remove it.'
  need build desktop packages package_checks
  build_packages
  make_scratch
  cp "$target"/release/bundle/{deb/*.deb,rpm/*.rpm} "$scratch"
  installed_deb=1
  step 'apt install' apt_get install --yes "$scratch"/*.deb
  check 'as a new user' as_new_user /usr/bin/vitrine tests/installed/packages.test.js "${installed_tests[@]}"
}

# It installs the last commit, not the working tree.
test_cargo_install() {
  need build desktop
  make_scratch
  # The target folder saves building the libraries. But Cargo would take this checkout's crates for those of its own.
  cargo clean --quiet --release --workspace
  step 'cargo install' cargo install --locked --git "file://$root" --target-dir "$target" --root "$scratch/cargo" vitrine
  cargo clean --quiet --release --workspace
  chmod -R a+rX "$scratch/cargo"
  check 'as a new user' as_new_user "$scratch/cargo/bin/vitrine" "${installed_tests[@]}"
}
