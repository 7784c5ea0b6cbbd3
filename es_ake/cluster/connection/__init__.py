"""Reaching a cluster: its nodes, credentials, retries and errors."""
