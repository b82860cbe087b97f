name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: debian:12
      # For the bare root that the tarball is tried in.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y ca-certificates dpkg-dev file git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - run: git config --global --add safe.directory "$PWD" && .ci/run cpu tarball
      - name: Gather the packages, whose version must be the tag's
        run: |
          cpack --config build/cpu/CPackConfig.cmake -G DEB -B build/deb
          mkdir packages
          cp "build/tarball/gridfit-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz" build/deb/*.deb packages
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: packages

  # Apart, so that nothing that is built or installed can write to the repository.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: |
          sha256sum gridfit-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber gridfit-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
