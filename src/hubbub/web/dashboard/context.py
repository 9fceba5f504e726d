"""What a request is about: the store, and the posts that its address selects."""

from typing import Annotated

from fastapi import Depends, Request

from hubbub.live.queries.selection import Selection
from hubbub.live.queries.view import View
from hubbub.live.store import Store


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


TheStore = Annotated[Store, Depends(_store)]


def _selection(request: Request, store: TheStore, view: Annotated[View, Depends()]) -> Selection:
    return Selection(store, view, request.app.state.timezone or store.setting("timezone", "UTC"))


Selected = Annotated[Selection, Depends(_selection)]
