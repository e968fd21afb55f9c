"""The HTTP routes."""

from fastapi import APIRouter

from shop.api import images, orders, products, users

router = APIRouter()
router.include_router(users.router)
router.include_router(images.router, prefix="/images")
router.include_router(products.router, prefix="/products")
router.include_router(orders.router, prefix="/orders")
