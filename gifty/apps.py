from django.apps import AppConfig


class GiftyConfig(AppConfig):
    name = "gifty"

    def ready(self) -> None:
        # Makes it the app through which every process sends its tasks.
        import gifty.celery_app  # noqa: F401
