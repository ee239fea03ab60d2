name: Tools
description: Rust, Node.js and the cache of compiled dependencies. ./dev installs the rest.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        rustup toolchain install 1.100 --profile minimal --component rustfmt,clippy
        rustup default 1.100
    - uses: actions/setup-node@v7
      with:
        node-version: 26
        cache: npm
    - uses: Swatinem/rust-cache@v2
    - name: Let bubblewrap make a sandbox
      if: runner.os == 'Linux'
      shell: bash
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
