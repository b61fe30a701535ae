"""The pages and the API of classes."""

from fastapi import APIRouter

from app.web.routes.classes import (
    api,
    assignments,
    attempts,
    classrooms,
    gradebook,
    people,
    regrades,
    work,
)

router = APIRouter()
for routes in (classrooms, people, assignments, gradebook, work, attempts, regrades, api):
    router.include_router(routes.router)
