"""Writing a file completely or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress

from hmm_exact.errors import HMMError, quoted


def write_file(path: str | os.PathLike[str], content: str | bytes, overwrite: bool = True) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    target = os.path.realpath(path)
    if not overwrite:
        refuse_existing([path])
    draft = os.path.join(os.path.dirname(target), f".hmm-exact-{os.urandom(6).hex()}.part")
    is_device = os.path.exists(path) and not os.path.isfile(path)
    try:
        with open(path if is_device else draft, "wb") as file:
            file.write(data)
        if not is_device:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            os.replace(draft, target)
    except OSError as error:
        raise HMMError(f"cannot write {quoted(path)}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def refuse_existing(paths: Iterable[str | os.PathLike[str]]) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise HMMError(
                f"{quoted(path)} exists already, and is left as it is. Choose another name."
            )


def refuse_inputs(output: str, inputs: Iterable[str]) -> None:
    for path in inputs:
        if os.path.isfile(path) and os.path.exists(output) and os.path.samefile(path, output):
            raise HMMError(
                f"{quoted(output)} is one of the input files, and is left as it is. Choose "
                "another name."
            )
