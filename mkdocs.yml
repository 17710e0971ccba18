site_name: hypernets-py
site_description: R's cluster-stability tools in Python
theme: readthedocs
exclude_docs: "*.py"
validation:
  anchors: warn
  omitted_files: warn
markdown_extensions:
  - toc:
      permalink: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options:
              warnings: false
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - index.md
  - Move from R:
      - scripts.md
      - coming-from-r.md
      - ported.md
      - r-files.md
  - Check a result:
      - verify.md
      - audit.md
      - differences.md
      - verification.md
  - Find clusters:
      - report.md
      - findings.md
      - choosing-k.md
  - Cluster a table:
      - which-tool.md
      - clusterboot.md
      - consensus.md
      - validation.md
      - trees.md
  - Cluster texts:
      - hypergraphs.md
      - topics.md
      - languages.md
      - large-corpora.md
  - Fit it into your work:
      - files.md
      - command-line.md
      - scikit-learn.md
      - platforms.md
  - Reference:
      - api.md
      - methods.md
      - performance.md
      - architecture.md
      - credits.md
