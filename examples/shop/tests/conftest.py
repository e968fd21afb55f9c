import pytest
from fastapi.testclient import TestClient
from sqlalchemy import create_engine

from shop.main import app


@pytest.fixture
def client(tmp_path, monkeypatch):
    engine = create_engine(f"sqlite:///{tmp_path / 'shop.db'}")
    monkeypatch.setattr("shop.db.engine", engine)
    monkeypatch.setattr("shop.main.engine", engine)
    with TestClient(app, base_url="http://testserver/api/v1") as client:
        yield client
