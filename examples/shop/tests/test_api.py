from shop.config import settings
from shop.main import app


def log_in(client, username):
    account = {"username": username, "password": "correct horse"}
    assert client.post("/users", json=account).status_code == 201
    token = client.post("/login", data=account).json()["access_token"]
    client.headers["Authorization"] = f"Bearer {token}"


def add_kettles(client, image_id=None):
    image_id = image_id or client.post("/images", files={"file": ("kettle.png", b"pixels")}).json()["id"]
    return client.post(
        "/products", json={"name": "Kettle", "price_cents": 2500, "stock": 3, "image_id": image_id}
    )


def basket(*quantities):
    return {"lines": [{"product_id": 1, "quantity": quantity} for quantity in quantities]}


def test_a_purchase_gets_a_2xx_from_every_route(client):
    answered = set()

    def note(response):
        assert response.is_success, response.read()
        assert "Server-Timing" in response.headers
        answered.add((response.request.method, response.request.url.path))

    client.event_hooks["response"] = [note]

    assert client.get("http://testserver/health").json() == {"status": "ok"}
    log_in(client, "buyer")
    assert client.get("/users/me").json() == {"id": 1, "username": "buyer"}
    image = client.post("/images", files={"file": ("kettle.png", b"pixels")}).json()
    kettle = add_kettles(client, image_id=image["id"]).json()
    assert client.get("/products").json() == [kettle]
    assert client.get("/products", params={"max_price_cents": 2499}).json() == []
    assert client.get("/products/1/quote", params={"quantity": 2}).json() == {"total_cents": 6000}
    assert client.post("/orders/preview", json=basket(2)).json() == {"total_cents": 6000}
    order = client.post("/orders", json=basket(2)).json()
    assert order["total_cents"] == 6000
    assert client.get("/orders").json() == [order]
    assert client.get("/orders/1").json() == order
    assert client.get("/products/1/stock").json() == {"available": 1}

    assert answered == {
        (method.upper(), path.format(product_id=1, order_id=1))
        for path, methods in app.openapi()["paths"].items()
        for method in methods
    }


def test_wrong_credentials_are_refused(client):
    log_in(client, "buyer")
    assert client.post("/users", json={"username": "buyer", "password": "another one"}).status_code == 409
    assert client.post("/login", data={"username": "buyer", "password": "wrong"}).status_code == 400
    assert client.get("/users/me", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_an_order_that_cannot_be_filled_takes_no_stock(client):
    log_in(client, "buyer")
    add_kettles(client)
    assert client.post("/orders", json=basket(2, 2)).status_code == 409
    assert client.get("/products/1/stock").json() == {"available": 3}


def test_orders_are_private(client):
    log_in(client, "buyer")
    add_kettles(client)
    assert client.post("/orders", json=basket(1)).status_code == 201
    log_in(client, "neighbour")
    assert client.get("/orders").json() == []
    assert client.get("/orders/1").status_code == 404


def test_a_large_image_is_refused(client):
    log_in(client, "buyer")
    too_large = bytes(settings.max_image_bytes + 1)
    assert client.post("/images", files={"file": ("poster.png", too_large)}).status_code == 413
    assert add_kettles(client, image_id=1).status_code == 404
