def text_frame_at(data: bytes, at: int) -> tuple[str, int] | None:
    """The text of the frame that begins at `at`, and where that frame ends.

    None unless it is all there, is a whole message of under 64 KiB, and is beyond reproach: masked, with no
    reserved bit, with its length in the shortest form, and in UTF-8. Whatever else it may be is not judged.
    """
