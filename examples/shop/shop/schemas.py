from typing import Annotated

from pydantic import BaseModel, Field

Quantity = Annotated[int, Field(ge=1, le=1000)]


class UserIn(BaseModel):
    username: str = Field(min_length=1, max_length=40)
    password: str = Field(min_length=8, max_length=200)


class UserOut(BaseModel):
    id: int
    username: str


class Token(BaseModel):
    access_token: str
    token_type: str = "bearer"


class ImageOut(BaseModel):
    id: int
    filename: str


class ProductIn(BaseModel):
    name: str = Field(min_length=1, max_length=200)
    price_cents: int = Field(ge=0, le=100_000_000)
    stock: Quantity = 100
    image_id: int


class ProductOut(BaseModel):
    id: int
    name: str
    price_cents: int
    stock: int
    image_id: int


class Stock(BaseModel):
    available: int


class Quote(BaseModel):
    total_cents: int


class LineIn(BaseModel):
    product_id: int
    quantity: Quantity


class LineOut(LineIn):
    total_cents: int


class OrderIn(BaseModel):
    lines: list[LineIn] = Field(min_length=1)


class OrderOut(BaseModel):
    id: int
    total_cents: int
    lines: list[LineOut]
