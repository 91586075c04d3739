from mazeway.kernels.marking import MarkingSearcher as MarkingSearcher
