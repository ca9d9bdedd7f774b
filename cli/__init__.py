"""The cznlg command."""
