from app.importers.source import Options, read


def test_leaving_the_tags_column_out_says_nothing_of_tags(tmp_path):
    (path := tmp_path / "videos.csv").write_text("id,user_id,title,tags\nv1,u1,Rye,bread\n")
    (video,) = read(str(path), Options(columns={"tags": ""}))
    assert (video.title, video.tags) == ("Rye", None)
