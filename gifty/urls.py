from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("gifty.dashboard.urls")),
    path("", include("gifty.api.urls")),
    path("admin/", admin.site.urls),
]
