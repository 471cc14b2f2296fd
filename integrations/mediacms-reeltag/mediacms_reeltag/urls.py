from django.conf import settings
from django.urls import include, path, re_path

from mediacms_reeltag import views

_FOR_THE_WIDGET = r"suggest|suggestions/\w+(?:/keyframes/\d+)?|static(?:/[\w-]+)+\.(?:js|css)"

urlpatterns = [
    path("reeltag/edit-page.js", views.script, name="reeltag-script"),
    path("reeltag/sessions/<slug:video_id>", views.session, name="reeltag-session"),
    re_path(rf"^reeltag/service/(?P<path>{_FOR_THE_WIDGET})\Z", views.relay),
    re_path(r"^reeltag/service/users/(?P<user_id>\d+)/dismissed(?:/(?P<tag>.+))?\Z", views.relay_dismissal),
    path("", include(settings.ROOT_URLCONF)),  # error pages link to the rest of the site
]
