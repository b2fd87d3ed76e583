"""The parts of test_cluster.py."""
