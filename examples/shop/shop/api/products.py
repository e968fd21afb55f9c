from collections.abc import Sequence

from fastapi import APIRouter, Depends

from shop.api.deps import Database, current_user
from shop.models import Product
from shop.schemas import ProductIn, ProductOut, Quantity, Quote, Stock
from shop.services import catalog, pricing

router = APIRouter(tags=["products"])


@router.get("", response_model=list[ProductOut])
def list_products(session: Database, max_price_cents: int | None = None) -> Sequence[Product]:
    return catalog.find_products(session, max_price_cents)


@router.post("", response_model=ProductOut, status_code=201, dependencies=[Depends(current_user)])
def create_product(session: Database, body: ProductIn) -> Product:
    return catalog.add_product(session, body)


@router.get("/{product_id}/stock")
def read_stock(session: Database, product_id: int) -> Stock:
    return Stock(available=catalog.get_product(session, product_id).stock)


@router.get("/{product_id}/quote")
def quote_product(session: Database, product_id: int, quantity: Quantity = 1) -> Quote:
    product = catalog.get_product(session, product_id)
    return Quote(total_cents=pricing.line_total(product, quantity))
