name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 60
    strategy:
      matrix:
        include:
          - {system: x86-64, command: scripts/package, folder: build-package}
          - {system: arm64, command: scripts/arm build, folder: build-arm}
          - {system: windows, command: scripts/windows build, folder: build-windows}
    steps:
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates
      - uses: actions/checkout@v4
      - name: Check that the tag names the project's version
        run: grep -F "project(clprobe VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - if: matrix.system == 'x86-64'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ${{ matrix.command }}
      - name: Install the package and run it on PoCL
        if: matrix.system == 'x86-64'
        run: |
          apt-get install -y ./build-package/clprobe_*.deb pocl-opencl-icd
          clprobe check --probe smoke
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            ${{ matrix.folder }}/clprobe_*.deb
            ${{ matrix.folder }}/clprobe-*.tar.gz
            ${{ matrix.folder }}/clprobe-*.zip
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum clprobe* >SHA256SUMS
      - name: Attach the packages to the tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release create "$GITHUB_REF_NAME" clprobe* SHA256SUMS --verify-tag \
            --notes "Before you upgrade, read $GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md"
