from mazeway.kernels.subgoals import Subgoals as Subgoals
