"""Containers with no network, and the tunnel that leads into them."""
