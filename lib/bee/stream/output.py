"""The public name of `render`. Nothing in Bee imports it from here."""

from bee.budget.output import render

__all__ = ["render"]
