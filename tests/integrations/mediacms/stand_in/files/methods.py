def is_mediacms_editor(user):
    return user.is_superuser
