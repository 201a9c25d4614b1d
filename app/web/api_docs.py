"""Swagger UI. It shows what a person has read, so it ends with their session as any page does."""

from fastapi import Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse

from app.api.proxies import root_of
from app.api.routing import Router
from app.web.rendering import STATIC

FILES = "/static-offline-docs"

router = Router()


@router.get("/docs")
def api_docs(request: Request) -> Response:
    root = root_of(request.scope)
    page = get_swagger_ui_html(
        openapi_url=root + request.app.openapi_url,
        title=f"API · {request.app.title}",
        swagger_js_url=f"{root}{FILES}/swagger-ui-bundle.js",
        swagger_css_url=f"{root}{FILES}/swagger-ui.css",
        swagger_favicon_url=f"{root}{STATIC}/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
    )
    script = f'<script type="module" src="{root}{STATIC}/session.js"></script>'
    return HTMLResponse(bytes(page.body).decode().replace("</head>", f"{script}</head>"))
