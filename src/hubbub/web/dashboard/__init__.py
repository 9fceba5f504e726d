"""The live dashboard and the JSON API, over one store."""

from hubbub.web.dashboard.app import dashboard
from hubbub.web.dashboard.guard import Access
from hubbub.web.dashboard.server import Server

__all__ = ["Access", "Server", "dashboard"]
