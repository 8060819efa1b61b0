"""An IPython extension that runs CUDA code from a notebook in warpscope.

`%load_ext warpscope` registers the cell magic `%%warpscope`. The magic writes its cell to a .cu
file, runs the warpscope program on that file, and shows the exported live page under the cell.
"""

from IPython.core.interactiveshell import InteractiveShell

from .cell import run_cell


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.register_magic_function(run_cell, "cell", "warpscope")  # type: ignore[arg-type]
