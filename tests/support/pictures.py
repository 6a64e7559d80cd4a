from io import BytesIO

from PIL import Image


def picture(colour="red", size=(60, 30)):
    content = BytesIO()
    Image.new("RGB", size, colour).save(content, "PNG")
    return content.getvalue()


def middle_colour(content):
    """To the nearest 51, so that lossy formats compare equal."""
    image = Image.open(BytesIO(content)).convert("RGB")
    middle = image.getpixel((image.width // 2, image.height // 2))
    return tuple(round(channel / 51) * 51 for channel in middle)
