import pytest

from shop.models import Product
from shop.services.pricing import line_total


@pytest.mark.parametrize(("quantity", "total"), [(1, 1199), (9, 10789), (10, 11389)])
def test_line_total_adds_tax_and_bulk_discount(quantity, total):
    assert line_total(Product(price_cents=999), quantity) == total
