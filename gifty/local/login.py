"""The generated login of a home's admin and Flower."""

from pathlib import Path

from django.contrib.auth import get_user_model

from gifty.local.home import find_home, remembered_secret

USERNAME = "admin"


def password_file() -> Path:
    return find_home() / "secrets" / "admin-password"


def password() -> str:
    return remembered_secret(password_file(), size=10)


def ensure_admin() -> bool:
    """Create the admin unless there is one. False if the generated login does not open the admin."""
    users = get_user_model().objects
    if not users.filter(is_superuser=True).exists() and not users.filter(username=USERNAME).exists():
        users.create_superuser(USERNAME, password=password())
        return True
    admin = users.filter(username=USERNAME).first()
    return admin is not None and admin.check_password(password())
