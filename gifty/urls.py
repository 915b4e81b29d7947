from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from gifty.dashboard import probes

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    re_path(r"^health/?$", probes.health, name="health"),
    re_path(r"^metrics/?$", probes.metrics, name="metrics"),
    path("", include("gifty.api.urls")),
    path("admin/", admin.site.urls),
]
