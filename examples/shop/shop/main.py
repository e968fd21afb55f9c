import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from shop import api
from shop.config import settings
from shop.db import engine
from shop.errors import NotFoundError, ShopError
from shop.models import Base


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    Base.metadata.create_all(engine)
    yield
    engine.dispose()


app = FastAPI(title="Shop", lifespan=lifespan)
app.include_router(api.router, prefix=settings.api_prefix)


@app.middleware("http")
async def report_timing(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    began = time.perf_counter()
    response = await call_next(request)
    response.headers["Server-Timing"] = f"app;dur={(time.perf_counter() - began) * 1000:.1f}"
    return response


@app.exception_handler(ShopError)
def refuse(request: Request, error: ShopError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 404 if isinstance(error, NotFoundError) else 409)


@app.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}
