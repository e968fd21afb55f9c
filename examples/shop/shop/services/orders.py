from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from shop.errors import ConflictError, NotFoundError
from shop.models import Order, OrderLine, Product, User
from shop.schemas import LineIn
from shop.services.catalog import get_product
from shop.services.pricing import line_total


def preview(session: Session, lines: list[LineIn]) -> int:
    return sum(line_total(get_product(session, line.product_id), line.quantity) for line in lines)


def place(session: Session, user: User, lines: list[LineIn]) -> Order:
    order = Order(user_id=user.id, total_cents=0)
    for line in lines:
        product = get_product(session, line.product_id)
        take_stock(session, product, line.quantity)
        total = line_total(product, line.quantity)
        order.lines.append(OrderLine(product_id=product.id, quantity=line.quantity, total_cents=total))
        order.total_cents += total
    session.add(order)
    session.commit()
    return order


def take_stock(session: Session, product: Product, quantity: int) -> None:
    # One statement, so that two customers cannot both get the last item.
    taken = session.scalar(
        update(Product)
        .where(Product.id == product.id, Product.stock >= quantity)
        .values(stock=Product.stock - quantity)
        .returning(Product.id)
    )
    if taken is None:
        raise ConflictError(f"Only {product.stock} of {product.name} left.")


def history(session: Session, user: User) -> Sequence[Order]:
    return session.scalars(select(Order).where(Order.user_id == user.id).order_by(Order.id)).all()


def get_order(session: Session, user: User, order_id: int) -> Order:
    order = session.get(Order, order_id)
    if order is None or order.user_id != user.id:
        raise NotFoundError(f"You have no order {order_id}.")
    return order
