from django.http import HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.urls import path
from django.utils.html import format_html

from files.models import Media, Tag

_PAGE = """<!doctype html><body><form method="post">
<input type="hidden" name="csrfmiddlewaretoken" value="{}">
<input name="title" value="{}"><input id="id_new_tags" name="new_tags"><button>Save</button></form></body>"""


def edit(request):
    media = Media.objects.get(friendly_token=request.GET["m"])
    if request.method == "GET":
        return HttpResponse(format_html(_PAGE, get_token(request), media.title))
    titles = filter(None, map(str.strip, request.POST["new_tags"].split(",")))
    media.tags.set(Tag.objects.get_or_create(title=title)[0] for title in titles)
    return HttpResponseRedirect("/saved")


urlpatterns = [path("edit", edit, name="edit_media"), path("saved", lambda _: HttpResponse("</body>"))]
