"""The first bytes of pictures, as regular expressions. Matching them loads no library."""

TIFF = rb"II[*+]\0|MM\0[*+]"
HEIC = rb".{4}ftyp(.{4}){0,8}?he[iv][cxms]"

PICTURE_KINDS = {
    "PIL.PngImagePlugin.PngImageFile": rb"\x89PNG",
    "PIL.JpegImagePlugin.jpeg_factory": rb"\xff\xd8\xff",
    "PIL.GifImagePlugin.GifImageFile": rb"GIF8[79]a",
    "PIL.BmpImagePlugin.BmpImageFile": rb"BM.{4}\0{4}",
    "PIL.PpmImagePlugin.PpmImageFile": rb"P[1-6]\s+(#[^\n]*\s+)*+\d+\s+\d",
    "PIL.TiffImagePlugin.TiffImageFile": TIFF,
    "PIL.WebPImagePlugin.WebPImageFile": rb"RIFF.{4}WEBP",
    "pillow_heif.HeifImageFile": HEIC,
    "PIL.AvifImagePlugin.AvifImageFile": rb".{4}ftyp(avi|mif)",
    "PIL.Jpeg2KImagePlugin.Jpeg2KImageFile": rb"\0{3}\x0cjP|\xff\x4f\xff\x51",
    "PIL.QoiImagePlugin.QoiImageFile": rb"qoif",
    "PIL.IcoImagePlugin.IcoImageFile": rb"\0\0\x01\0",
}
"""The allowed readers and their signatures. Some other Pillow readers run external programs."""

PICTURE = b"|".join(PICTURE_KINDS.values())

SVG = rb"(\xef\xbb\xbf)?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(\[.*?\]\s*)?>)*+<(\w+:)?svg[\s>]"
"""An `svg` element, after any declarations and comments."""
