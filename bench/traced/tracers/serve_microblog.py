"""Serves the checkout of microblog in the current folder, with stand-ins for its services.

python serve_microblog.py PORT DATA_FOLDER
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import fakeredis
import flask_babel
import flask_mail
import rq
from flask import Flask

port, data = int(sys.argv[1]), Path(sys.argv[2])


class Moment:
    """Stands in for Flask-Moment, which conda-forge lacks. It only puts dates in pages."""

    def init_app(self, app: Flask) -> None:
        app.jinja_env.globals["moment"] = self

    def __call__(self, *_: object) -> "Moment":
        return self

    include_moment = lang = locale = format = fromNow = __call__


class Babel(flask_babel.Babel):
    """Takes the selector as Flask-Babel 4 does. conda-forge has version 2."""

    def init_app(self, app: Flask, locale_selector: object) -> None:
        super().init_app(app)
        self.localeselector(locale_selector)


class Elasticsearch:
    """Finds every document."""

    def __init__(self) -> None:
        self.ids: set[int] = set()

    def index(self, id: int, **_: object) -> None:
        self.ids.add(id)

    def search(self, **_: object) -> dict[str, object]:
        return {"hits": {"hits": [{"_id": id} for id in self.ids], "total": {"value": len(self.ids)}}}


def keep_mail(_app: Flask, message: flask_mail.Message) -> None:
    (data / "mail.txt").write_text(message.body)


def make_application() -> Flask:
    sys.modules["flask_moment"] = SimpleNamespace(Moment=Moment)
    flask_babel.Babel = Babel
    flask_mail.email_dispatched.connect(keep_mail)

    from app import create_app, db
    from config import Config

    class Isolated(Config):
        SQLALCHEMY_DATABASE_URI = f"sqlite:///{data / 'microblog.db'}"
        SERVER_NAME = MAIL_SERVER = ELASTICSEARCH_URL = MS_TRANSLATOR_KEY = None
        MAIL_SUPPRESS_SEND = LOG_TO_STDOUT = True
        DEBUG = WTF_CSRF_ENABLED = False

    app = create_app(Isolated)
    app.elasticsearch, app.redis = Elasticsearch(), fakeredis.FakeRedis()
    app.task_queue = rq.Queue(connection=app.redis)
    with app.app_context():
        db.create_all()
    return app


make_application().run("127.0.0.1", port, debug=False, load_dotenv=False)
