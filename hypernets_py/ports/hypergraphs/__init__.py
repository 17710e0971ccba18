"""hypernets: building, clustering and resampling hypergraphs."""
