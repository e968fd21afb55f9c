from fastapi import APIRouter, Depends, HTTPException, UploadFile

from shop.api.deps import Database, current_user
from shop.config import settings
from shop.models import Image
from shop.schemas import ImageOut
from shop.services import catalog

router = APIRouter(tags=["images"], dependencies=[Depends(current_user)])


@router.post("", response_model=ImageOut, status_code=201)
def upload_image(session: Database, file: UploadFile) -> Image:
    content = file.file.read(settings.max_image_bytes + 1)
    if len(content) > settings.max_image_bytes:
        raise HTTPException(413, f"An image may have {settings.max_image_bytes} bytes at most.")
    return catalog.add_image(session, file.filename or "image", content)
