#!/bin/sh
# The tables of the stored format's version 1. Run this in its folder with hypernets-py 0.1.0.
set -eu
while read -r file line; do
  python -m hypernets_py $line --quiet --out "$file"
done < lines.txt
