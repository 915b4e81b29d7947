from django.urls import re_path

from gifty.api.unknown_routes import unknown_route

urlpatterns = [
    # Matches all that is left, so it stays last.
    re_path(r"^(?:api|internal)(?:/|\Z)", unknown_route),
]
