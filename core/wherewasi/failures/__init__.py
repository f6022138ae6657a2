"""The test, build and lint runs that have failed and have not passed since."""
