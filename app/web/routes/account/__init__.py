"""The pages of accounts."""

from fastapi import APIRouter

from app.web.routes.account import everyone, own

router = APIRouter()
for routes in (own, everyone):
    router.include_router(routes.router)
