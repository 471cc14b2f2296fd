"""Routes for the categories that training has discovered."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from app.api import examples
from app.api.context import TheCorpusCache
from app.records import Id
from app.service import categories
from app.service.classifiers import BROWSED

router = APIRouter(tags=["Categories"])


class CategoryReply(BaseModel):
    name: str
    tags: list[str]
    disagreement: float = Field(description="Between its tags' classifiers: from 0, and at most 0.15.")


class CategoryList(BaseModel):
    categories: list[CategoryReply]


class CategoryVideo(BaseModel):
    id: str
    user_id: str
    title: str | None
    score: float = Field(description="The mean of the category's classifiers, from 0 to 1.")
    keyframes: list[float | None] = Field(description="When each is shown; null for a still picture.")


class CategoryVideos(CategoryReply):
    videos: list[CategoryVideo]


@router.get("/categories", responses=examples.replying(examples.CATEGORIES))
def list_categories(corpus_cache: TheCorpusCache) -> CategoryList:
    """The categories with their tags, the most consistent first."""
    return CategoryList(
        categories=[CategoryReply(**one._asdict()) for one in categories.current(corpus_cache)]
    )


@router.get("/categories/{name:text}", responses=examples.replying(examples.CATEGORY_VIDEOS))
def get_category(
    name: Annotated[Id, Path()],
    corpus_cache: TheCorpusCache,
    limit: Annotated[int, Query(ge=1, le=BROWSED)] = 20,
) -> CategoryVideos:
    """A category's best public videos, as of the last training."""
    category, members = categories.browse(corpus_cache, name, limit)
    return CategoryVideos(**category._asdict(), videos=[CategoryVideo(**one._asdict()) for one in members])
