from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import OAuth2PasswordRequestForm

from shop.api.deps import CurrentUser, Database
from shop.models import User
from shop.schemas import Token, UserIn, UserOut
from shop.services import accounts

router = APIRouter(tags=["users"])


@router.post("/users", response_model=UserOut, status_code=201)
def sign_up(session: Database, body: UserIn) -> User:
    return accounts.register(session, body.username, body.password)


@router.post("/login")
def log_in(session: Database, form: Annotated[OAuth2PasswordRequestForm, Depends()]) -> Token:
    token = accounts.log_in(session, form.username, form.password)
    if token is None:
        raise HTTPException(400, "Wrong username or password.")
    return Token(access_token=token)


@router.get("/users/me", response_model=UserOut)
def read_me(user: CurrentUser) -> User:
    return user
