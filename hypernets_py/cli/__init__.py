"""The ``hypernets-py`` command: one module per subcommand, and what they share."""
