"""The headings under which Config shows the settings."""

MAIN = "Main settings"
COLUMNS = "Columns"
TESTING = "Testing"
PREPARING = "Preparing the data"
NETWORK = "The network"
TRAINING = "Training"
TIME = "Time series"
RECORD = "The record of runs"

FIRST = (MAIN, COLUMNS)  # what a newcomer needs
ORDER = (*FIRST, TESTING, PREPARING, NETWORK, TRAINING, TIME, RECORD)
