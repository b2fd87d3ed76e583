"""The parts of check_cluster.py."""
