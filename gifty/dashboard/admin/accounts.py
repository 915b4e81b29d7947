"""Django's pages for users and groups, in Unfold's forms."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth.UserAdmin, ModelAdmin):
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    # Accounts serve only the admin, so the first form already asks for staff status and groups.
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "is_staff", "groups"]})]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_staff": True}


@admin.register(Group)
class GroupAdmin(auth.GroupAdmin, ModelAdmin):
    pass
