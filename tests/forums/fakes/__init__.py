"""Fake forums. Every module here that has a `FAKES` list joins the contract suite."""

from importlib import import_module
from pkgutil import iter_modules


def all_fakes():
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return [fake for module in modules for fake in getattr(module, "FAKES", ())]
