class ShopError(Exception):
    """A request that the shop refuses. Its message is for the customer."""


class NotFoundError(ShopError):
    pass


class ConflictError(ShopError):
    pass
