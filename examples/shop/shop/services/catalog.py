from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from shop.errors import NotFoundError
from shop.models import Image, Product
from shop.schemas import ProductIn


def get_product(session: Session, product_id: int) -> Product:
    product = session.get(Product, product_id)
    if product is None:
        raise NotFoundError(f"There is no product {product_id}.")
    return product


def find_products(session: Session, max_price_cents: int | None = None) -> Sequence[Product]:
    query = select(Product).order_by(Product.name)
    if max_price_cents is not None:
        query = query.where(Product.price_cents <= max_price_cents)
    return session.scalars(query).all()


def add_product(session: Session, draft: ProductIn) -> Product:
    if session.get(Image, draft.image_id) is None:
        raise NotFoundError(f"There is no image {draft.image_id}.")
    product = Product(
        name=draft.name,
        price_cents=draft.price_cents,
        stock=draft.stock,
        image_id=draft.image_id,
    )
    session.add(product)
    session.commit()
    return product


def add_image(session: Session, filename: str, content: bytes) -> Image:
    image = Image(filename=filename, content=content)
    session.add(image)
    session.commit()
    return image
