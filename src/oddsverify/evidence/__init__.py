"""Audits, comparisons, sheets, citations, certificates and plots."""
