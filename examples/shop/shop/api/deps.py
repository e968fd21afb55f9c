from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import OAuth2PasswordBearer
from sqlalchemy.orm import Session

from shop.config import settings
from shop.db import get_session
from shop.models import User
from shop.services import accounts

bearer = OAuth2PasswordBearer(tokenUrl=f"{settings.api_prefix}/login")

Database = Annotated[Session, Depends(get_session)]


def current_user(session: Database, token: Annotated[str, Depends(bearer)]) -> User:
    user = accounts.user_for_token(session, token)
    if user is None:
        raise HTTPException(401, "Log in first.", headers={"WWW-Authenticate": "Bearer"})
    return user


CurrentUser = Annotated[User, Depends(current_user)]
