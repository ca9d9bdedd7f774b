"""The HTTP service and its page. `server.serve` runs it, and `app.create_app` builds it."""
