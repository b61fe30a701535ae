"""Thin routes: each names who may call it and hands the work on."""
