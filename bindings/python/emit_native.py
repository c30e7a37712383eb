"""Writes the C source of the extension module: emit_native.py CDEF OUTPUT."""

import sys
from pathlib import Path

import cffi

if __name__ == "__main__":
    ffi = cffi.FFI()
    ffi.cdef(Path(sys.argv[1]).read_text(encoding="utf-8"))
    helper = Path(__file__).with_name("add_many.c").read_text(encoding="utf-8")
    ffi.set_source("clouddns._native", helper)
    ffi.emit_c_code(sys.argv[2])
