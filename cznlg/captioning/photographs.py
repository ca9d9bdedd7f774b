"""From a file to an upright RGB picture."""

import io
import warnings
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS, MAX_RATIO = 150_000_000, 50
# Not all that Pillow reads: for some it would start another program.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000")
# No detector looks at more, and a JPEG decodes much faster to a smaller size.
_ENOUGH = (1600, 1600)


def check_vision() -> None:
    if not find_spec("PIL"):
        raise InputError("Photographs need the vision extra: pip install 'cznlg[vision]'")


def picture_of(data: bytes) -> "Image":
    """As a viewer shows it: turned by its EXIF orientation, and on white where transparent."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = InputError(f"it has more than the limit of {MAX_PIXELS // 10**6} million pixels")
    Image.init()
    try:
        with warnings.catch_warnings(action="ignore"):
            formats = [each for each in FORMATS if each in Image.OPEN]
            picture: Image.Image = Image.open(io.BytesIO(data), formats=formats)
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            if max(picture.size) > MAX_RATIO * min(picture.size):
                raise InputError(f"one side is more than {MAX_RATIO} times the other")
            picture.draft(None, _ENOUGH)
            picture = _in_8_bits(ImageOps.exif_transpose(picture))
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise InputError("it is damaged, or not an image such as a JPEG or a PNG") from error
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise InputError(f"it is damaged: {error}") from error
    picture.thumbnail(_ENOUGH)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _in_8_bits(picture: "Image") -> "Image":
    """Pillow would clip deeper grays to white. Few fill their range, so they are stretched."""
    import numpy as np
    from PIL import Image

    if picture.mode[0] not in "IF":
        return picture
    grays = np.nan_to_num(np.asarray(picture, np.float32), posinf=0).clip(0)
    return Image.fromarray((grays * (255 / (grays.max() or 1))).round().astype(np.uint8))
