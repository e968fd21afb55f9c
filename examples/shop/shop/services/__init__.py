"""The rules of the shop. Nothing here knows about HTTP."""
