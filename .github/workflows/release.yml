# For a tag such as v1.2.3: builds the downloads for Linux, macOS and Windows, and attaches them to a draft release.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  linux:
    # An old image, since the downloads need at least its C library.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: CMODEL_Z3=wheel scripts/release
      - run: tests/outside/release
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/dist

  # These have every back end but Z3. The archive has the same command as the wheel.
  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-15, name: macos-arm64, wheel: cp310-macosx_arm64 }
          - { os: windows-2025, name: windows-x86_64, wheel: cp310-win_amd64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build the wheel
        run: pipx run cibuildwheel==4.4.0 --only ${{ matrix.wheel }} --output-dir dist
        env:
          MACOSX_DEPLOYMENT_TARGET: "11.0"
          CIBW_TEST_COMMAND: python -c "import cmodel; assert cmodel.load(r'{project}/models/q3.yaml').count() == 96"
      - name: Make the archive, and try it
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mkdir cmodel
          cp wheel/*.data/scripts/cmodel* wheel/*.dist-info/licenses/* README.md cmodel
          cp -R models docs cmodel
          chmod +x cmodel/cmodel*
          test "$(cmodel/cmodel count cmodel/models/q3.yaml)" = 96
          version=$(cmodel/cmodel --version | cut -d ' ' -f 2)
          tar -czf "dist/cmodel-$version-${{ matrix.name }}.tar.gz" cmodel
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, others]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: find dist -type f -exec gh release create "$GITHUB_REF_NAME" --draft --notes "See CHANGELOG.md." {} +
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
