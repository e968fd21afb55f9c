from decimal import ROUND_HALF_UP, Decimal

from shop.config import settings
from shop.models import Product

BULK_QUANTITY = 10
BULK_DISCOUNT = Decimal("0.05")


def line_total(product: Product, quantity: int) -> int:
    """What a customer pays for some of one product, in cents, with discount and tax."""
    net = Decimal(product.price_cents * quantity)
    if quantity >= BULK_QUANTITY:
        net -= net * BULK_DISCOUNT
    return int((net * (1 + settings.tax_rate)).to_integral_value(ROUND_HALF_UP))
