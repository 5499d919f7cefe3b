"""`runs`: finding runs on a workbook's Runs sheet and in its store, and deleting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from neurosheet.actions import drawing
from neurosheet.actions.book import Book, open_book, results_path
from neurosheet.actions.runs.keeping import VARIABLE, Keeper
from neurosheet.actions.runs.recording import runs_table
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import listing, quoted
from neurosheet.model.run import Run
from neurosheet.sheets import names
from neurosheet.sheets.runs import runs_page
from neurosheet.store.packing import KeptRun

if TYPE_CHECKING:
    from neurosheet.store.database import Store

_SHORTEST_ID = 4  # An ID may be cut short, but not so short that a slip finds another run.


@dataclass(frozen=True)
class Listed:
    run: Run
    workbook: str
    is_on_sheet: bool
    store: "Store | None"  # the one that keeps it


@dataclass(frozen=True)
class Record:
    """The runs of a workbook; or, with no `path`, all those of a store."""

    path: Path | None
    keeper: Keeper

    @cached_property
    def book(self) -> Book | None:
        """None if there is no such file: its store may have outlived it."""
        return open_book(self.path) if self.path and self.path.exists() else None

    @cached_property
    def runs(self) -> list[Listed]:
        """Oldest first. A named store is shared, so a workbook's sheet says which are its own."""
        own = self._own_store_runs
        if self.path is None:
            return self._named_store_runs
        if self.book is None and not own:
            open_book(self.path)  # It says that the file is missing.
        kept = {each.run.id: each for each in (*self._named_store_runs, *own)}
        listed = {each.run.id: each for each in own}
        for run in runs_table(self.book).runs.values() if self.book else ():
            stored = kept.get(run.id)  # Its record is the one that nobody has typed over.
            run, store = (stored.run, stored.store) if stored else (run, None)
            listed[run.id] = Listed(run, results_path(self.path).name, True, store)
        return sorted(listed.values(), key=lambda each: (str(each.run.when), each.run.number))

    def find(self, name: str) -> Listed:
        """By its number in the workbook, or by its ID."""
        name = name.strip().lower()
        if name.isdecimal():
            found = [each for each in self.runs if str(each.run.number) == name]
            found = [each for each in found if each.is_on_sheet] or found
        else:
            known = [
                *self._named_store_runs,
                *(self.runs if self.book or self._own_store_runs else ()),
            ]
            by_id = {each.run.id: each for each in known if len(name) >= _SHORTEST_ID}
            found = [each for run_id, each in by_id.items() if run_id.startswith(name)]
        if len(found) > 1:
            ids = listing((each.run.id for each in found), "or")
            raise NeurosheetError(f"Several runs answer to {quoted(name)}. Give its ID: {ids}.")
        if not found:
            place = self.path.name if self.path else self.keeper.store().name
            raise NeurosheetError(
                f"{place} has no run {quoted(name)}. "
                "Give a number or an ID that neurosheet runs list shows."
            )
        return found[0]

    def kept(self, name: str) -> KeptRun:
        listed = self.find(name)
        if listed.store is None:
            raise NeurosheetError(
                f"The weights of run {listed.run.number} were not found in a store. If they were "
                "kept, name it with --store. Otherwise restore that run, and train again."
            )
        return listed.store.get(listed.run)

    def delete(self, names_of_runs: Sequence[str]) -> list[Listed]:
        """From the store, then from the sheet. A name that is not found stops all of it."""
        chosen = list({each.run.id: each for each in map(self.find, names_of_runs)}.values())
        book = self.book if any(each.is_on_sheet for each in chosen) else None
        if book:
            book.host.check_writable()
        for store in {each.store for each in chosen if each.store}:
            store.delete([each.run.id for each in chosen])
        if book:
            table = runs_table(book).without([each.run.id for each in chosen])
            drawing.draw(book.host, [runs_page(book.names[names.RUNS], table)])
        return chosen

    @cached_property
    def _named_store_runs(self) -> list[Listed]:
        if not self.keeper.is_named:
            if self.path is None:
                raise NeurosheetError(f"Name a workbook, or a store with --store or {VARIABLE}.")
            return []
        if (store := self.keeper.store()).is_missing and self.path is None:
            raise NeurosheetError(f"There is no store {store.name}. Check its name.")
        return _listed(store)

    @cached_property
    def _own_store_runs(self) -> list[Listed]:
        store = Keeper(None, results_path(self.path)).existing_store() if self.path else None
        return _listed(store) if store else []


def _listed(store: "Store") -> list[Listed]:
    return [Listed(run, workbook, False, store) for run, workbook in store.runs()]
