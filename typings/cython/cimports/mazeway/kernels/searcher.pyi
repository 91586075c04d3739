from mazeway.kernels.searcher import Searcher as Searcher
