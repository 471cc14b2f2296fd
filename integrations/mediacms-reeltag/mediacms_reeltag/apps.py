from django.apps import AppConfig
from django.conf import settings
from django.core import checks

_MIDDLEWARE = "mediacms_reeltag.middleware.ReeltagMiddleware"


def check_settings(**_: object) -> list[checks.CheckMessage]:
    missing = [name for name in ("REELTAG_URL", "REELTAG_API_KEY") if not getattr(settings, name, "")]
    if _MIDDLEWARE not in settings.MIDDLEWARE:
        missing.append(f'"{_MIDDLEWARE}" in MIDDLEWARE')
    return [checks.Error(f"local_settings.py lacks {what}.", id="reeltag.E001") for what in missing]


class ReeltagConfig(AppConfig):
    name = "mediacms_reeltag"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from mediacms_reeltag import signals, tasks  # these need the models

        checks.register(check_settings)
        signals.connect()
        tasks.schedule()
