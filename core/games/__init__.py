"""The five games. Each folder is found by its name and uses only `takeback.core`."""
