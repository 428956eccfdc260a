"""Compiling *kernels*, the loops that numpy cannot do, with numba. That is an extra, so it may be missing.

- `loading` says whether numba is there, and hashes the source from which kernels are made. It does not import numba.
- `compiling` compiles a kernel, and `caching` keeps the machine code on disk. Both import numba.
"""
