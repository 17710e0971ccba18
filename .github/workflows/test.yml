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

jobs:
  test:
    name: R ${{ matrix.r }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - r: "4.5"
          - r: "4.1"
            options: >- # docs/verification.md says why.
              --without-package fpc --without-package SnowballC --without-package tm
              -k "not tails_keep_their_digits"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: >-
          python run.py test --r-version ${{ matrix.r }} ${{ matrix.options }}
          ${{ github.event_name == 'schedule' && '--sweep' || '' }}

  demo:
    name: Demo on Python ${{ matrix.python }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py demo
