name: test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # New releases of R, fpc or NumPy can break parity without a commit.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Linux, R 4.5
            os: ubuntu-latest
          - name: Linux, R 4.1
            os: ubuntu-latest
            options: >- # docs/verification.md says why.
              --r-version 4.1 -k "not tails_keep_their_digits"
              --without-package fpc --without-package SnowballC --without-package tm
          - name: Linux, lowest dependencies
            os: ubuntu-latest
            options: --lowest
          - name: Windows
            os: windows-latest
            options: --no-lint
          - name: macOS on Apple Silicon
            os: macos-latest
            options: --no-lint
          - name: macOS on Intel
            os: macos-15-intel
            options: --no-lint
          - name: Linux on Arm
            os: ubuntu-24.04-arm
            options: --no-lint
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: >-
          python run.py test ${{ matrix.options }}
          ${{ github.event_name == 'schedule' && '--sweep' || '' }}

  install:
    name: Install on ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --only-binary ":all:" ".[all]"
      - run: hypernets-py demo
      - if: matrix.python == '3.14'
        run: |
          hypernets-py install-r
          hypernets-py verify kmeans parity/recordings/inputs/ties_faithful.csv --centers 2 --seed 1
