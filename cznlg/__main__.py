"""`python -m cznlg` is the cznlg command."""

from importlib import import_module

if __name__ == "__main__":
    # By name, because the command's source lies outside this folder until it is installed.
    import_module("cznlg.cli.main").main()
