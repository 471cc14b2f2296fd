"""The calls that most tests make."""

from urllib.parse import quote


def publish(client, video_id, user_id, tags, visibility="public", **fields):
    body = {"user_id": user_id, "tags": tags, "visibility": visibility, **fields}
    return client.put(f"/videos/{quote(video_id, safe='')}", json=body).raise_for_status().json()


def suggest(client, user_id, files=None, **fields):
    return client.post("/suggest", data={"user_id": user_id, **fields}, files=files).raise_for_status().json()


def names(reply):
    return [entry["tag"] for entry in reply["tags"]]


def token_for(client, user_id):
    return {"Authorization": f"Bearer {client.post('/tokens', json={'user_id': user_id}).json()['token']}"}


def quiet(_):
    """Takes the messages of long work."""
