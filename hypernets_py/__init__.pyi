from .errors import BadInput as BadInput
from .errors import Disconnected as Disconnected
from .errors import HypernetsError as HypernetsError
from .errors import HypernetsWarning as HypernetsWarning
from .errors import RNotFound as RNotFound
from .errors import TooLarge as TooLarge
from .hypergraph.agreement import hg_agreement as hg_agreement
from .hypergraph.cluster import hg_cluster as hg_cluster
from .hypergraph.groups import group_hypergraph as group_hypergraph
from .hypergraph.knn import knn_hypergraph as knn_hypergraph
from .hypergraph.laplacian import hg_laplacian as hg_laplacian
from .hypergraph.stability import hg_stability as hg_stability
from .hypergraph.stop_words import stop_words_en as stop_words_en
from .hypergraph.structure import Hypergraph as Hypergraph
from .hypergraph.tables import hg_get as hg_get
from .hypergraph.text import text_hypergraph as text_hypergraph
from .rbase.dist import dist as dist
from .rbase.hclust import cutree as cutree
from .rbase.hclust import hclust as hclust
from .rbase.kmeans import KMeansResult as KMeansResult
from .rbase.kmeans import kmeans as kmeans
from .rbase.pam import pam as pam
from .rbase.random import RRandom as RRandom
from .readers.demo import demo_corpus as demo_corpus

__version__: str
