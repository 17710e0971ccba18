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
  - Using it:
      - coming-from-r.md
      - hypergraphs.md
      - languages.md
      - choosing-k.md
      - topics.md
      - clusterboot.md
      - validation.md
      - trees.md
      - scikit-learn.md
      - files.md
      - r-files.md
      - command-line.md
      - findings.md
      - report.md
      - large-corpora.md
  - Checking it:
      - ci.md
      - audit.md
      - differences.md
      - verification.md
  - Reference:
      - api.md
      - methods.md
      - performance.md
      - architecture.md
      - credits.md
