"""Routes for tidying tags."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.api import examples
from app.api.context import TheCorpusCache, TheSite
from app.records import MAX_TAGS, Language, Record, Tag
from app.service import merges

router = APIRouter(prefix="/admin/tags", tags=["Admin"])

_DUPLICATES = {"groups": [[{"tag": "bike", "videos": 41}, {"tag": "bicycle", "videos": 7}]]}
_MERGES = {"merges": [{"tag": "bicycle", "into": "bike", "preferred": "bike"}]}


class UsedTag(BaseModel):
    tag: str
    videos: int = Field(description="Those that are not private.")


class Duplicates(BaseModel):
    groups: list[list[UsedTag]] = Field(description="Each starts with the tag that is proposed as preferred.")


class Merge(BaseModel):
    tag: str
    into: str
    preferred: str = Field(description="What is suggested. It differs where `into` was merged in turn.")


class MergeList(BaseModel):
    merges: list[Merge] = Field(description="Newest first.")


class NewMerge(Record):
    model_config = examples.sent({"tags": ["bikes", "bicycle"], "into": "bike"})

    tags: list[Tag] = Field(max_length=MAX_TAGS)
    into: Tag = Field(description="The preferred tag, as it is to be spelled.")


@router.get("/duplicates", responses=examples.replying(_DUPLICATES))
def find_duplicates(
    corpus_cache: TheCorpusCache,
    language: Annotated[Language | None, Query(description="By default, the newest titles tell.")] = None,
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
) -> Duplicates:
    """Tags that share a base form or are synonyms, those that split the most videos first."""
    groups = merges.likely_duplicates(corpus_cache, language, limit)
    return Duplicates(groups=[[UsedTag(**one._asdict()) for one in group] for group in groups])


@router.get("/merges", responses=examples.replying(_MERGES))
def list_merges(site: TheSite) -> MergeList:
    return MergeList(merges=[Merge(**one._asdict()) for one in merges.listed(site)])


@router.post("/merges", responses=examples.replying(_MERGES))
def merge_tags(merge: NewMerge, corpus_cache: TheCorpusCache) -> MergeList:
    """Count and suggest some tags as a preferred one. Videos keep the tags that they were stored with."""
    merges.merge(corpus_cache, merge.tags, merge.into)
    return list_merges(corpus_cache.site)


@router.delete("/merges", responses=examples.replying({"merges": []}))
def undo_merge(tag: Annotated[Tag, Query()], site: TheSite) -> MergeList:
    """Make a merged tag one of its own again."""
    merges.undo(site, tag)
    return list_merges(site)
