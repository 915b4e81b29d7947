"""Who may call what. A view names its `required_right`; otherwise reading needs read, and writing manage."""

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from gifty.api.tokens import token_for
from gifty.models import Right, Token
from sources.api.errors import ApiError


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Token] | None:
        if token := token_for(request._request):
            return AnonymousUser(), token
        if "Authorization" in request.headers:
            detail = "The token is unknown or revoked. Send `Authorization: Token …` with a live one."
            raise ApiError(401, "authentication_failed", detail)
        return None


class HasRight(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        usual = Right.READ if request.method in SAFE_METHODS else Right.MANAGE
        right = getattr(view, "required_right", usual)
        if right not in _token(request).rights:
            raise ApiError(403, "permission_denied", f"This token lacks the right to {right}.")
        return True


class AnyTokenOrAdminLogin(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return request.user.is_staff or bool(_token(request))


def _token(request: Request) -> Token:
    if not isinstance(request.auth, Token):
        raise ApiError(401, "not_authenticated", "Send `Authorization: Token …`. `gifty token` makes one.")
    return request.auth
