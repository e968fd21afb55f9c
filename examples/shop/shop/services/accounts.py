import hashlib
import secrets

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from shop.errors import ConflictError
from shop.models import Login, User


def hash_password(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=5)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def register(session: Session, username: str, password: str) -> User:
    salt = secrets.token_bytes(16)
    user = User(username=username, salt=salt, password_hash=hash_password(password, salt))
    session.add(user)
    try:
        session.commit()
    except IntegrityError as error:
        raise ConflictError("That username is taken.") from error
    return user


def log_in(session: Session, username: str, password: str) -> str | None:
    """Returns a new bearer token, or None if the username or password is wrong."""
    user = session.scalar(select(User).where(User.username == username))
    if user is None or not secrets.compare_digest(user.password_hash, hash_password(password, user.salt)):
        return None
    token = secrets.token_urlsafe()
    session.add(Login(token_hash=hash_token(token), user_id=user.id))
    session.commit()
    return token


def user_for_token(session: Session, token: str) -> User | None:
    login = session.get(Login, hash_token(token))
    return login.user if login else None
