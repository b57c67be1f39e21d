"""Loads the scripts that run in a window. Each file holds one function."""

from importlib.resources import files


def script(name: str, *parts: str) -> str:
    """Reads a script. It gets the functions in `parts` as its second argument, by their file names."""
    if not parts:
        return files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8").rstrip(";\n")
    functions = ",".join(f"{part}: (\n{script(part)})" for part in parts)
    return f"(argument) => (\n{script(name)})(argument, {{{functions}}})"
