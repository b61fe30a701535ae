"""The pages that tie Spark Forge to a school's own systems."""

from fastapi import APIRouter

from app.web.routes.lms import connection, files, launches, picking, platforms, sso

router = APIRouter(include_in_schema=False)
for routes in (files, connection, platforms, launches, picking, sso):
    router.include_router(routes.router)
