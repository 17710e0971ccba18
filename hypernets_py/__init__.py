"""R's cluster-stability tools in Python: the same seed gives R's answer."""

import lazy_loader

# The public names are listed in __init__.pyi. Each loads on first use, so importing is instant.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name in __all__ or name.startswith("_"):
        return _load(name)
    import difflib

    close = difflib.get_close_matches(name.replace(".", "_"), __all__, 1, 0.8)
    raise AttributeError(
        f"hypernets_py has no {name!r}.{f' Did you mean {close[0]!r}?' if close else ''} If it is "
        'a function of R, it is not ported: the manual\'s page "What is ported" '
        "(docs/ported.md) lists what is, and what to use instead."
    )


# Every exported analysis is a command of its own name. These also have a short one, and a line in
# the help: the function, and what it does.
SHORT_COMMANDS = {
    "stability": ("hg_stability", "Score each number of clusters by how it survives subsampling."),
    "cluster": ("hg_cluster", "Put each document, or each member, in one of k clusters."),
    "topics": ("hg_topics", "Fit a topic model, and list its topics."),
    "clusterboot": ("clusterboot", "Score each cluster of a table by how it survives resampling."),
    "consensus": ("ConsensusClusterPlus", "Count how often each pair of items clusters together."),
    "pvclust": ("pvclust", "Give each branch of a tree a bootstrap p-value."),
    "inertia": ("inertia_table", "Show how much inertia each cut of a tree explains."),
    "tree": ("create_clusters", "Cluster documents hierarchically and describe each cluster."),
}
