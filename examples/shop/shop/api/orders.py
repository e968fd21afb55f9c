from collections.abc import Sequence

from fastapi import APIRouter

from shop.api.deps import CurrentUser, Database
from shop.models import Order
from shop.schemas import OrderIn, OrderOut, Quote
from shop.services import orders

router = APIRouter(tags=["orders"])


@router.post("/preview")
def preview_order(session: Database, body: OrderIn) -> Quote:
    return Quote(total_cents=orders.preview(session, body.lines))


@router.post("", response_model=OrderOut, status_code=201)
def place_order(session: Database, user: CurrentUser, body: OrderIn) -> Order:
    return orders.place(session, user, body.lines)


@router.get("", response_model=list[OrderOut])
def list_orders(session: Database, user: CurrentUser) -> Sequence[Order]:
    return orders.history(session, user)


@router.get("/{order_id}", response_model=OrderOut)
def read_order(session: Database, user: CurrentUser, order_id: int) -> Order:
    return orders.get_order(session, user, order_id)
