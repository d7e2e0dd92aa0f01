"""One benchmark to a file, named by the file. Each defines `contests(size: Size) -> Iterator[Contest]`."""
