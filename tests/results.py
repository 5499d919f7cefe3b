"""Trainings for tests that look at the result itself, with no workbook."""

from neurosheet.actions.interrupt import Interruptible
from tests.books import job_for

QUICK = {"hidden_layers": [8], "method": "adam", "epochs": 60}


def trained(table, **keywords):
    return job_for(table, **(QUICK | keywords)).run(Interruptible())
