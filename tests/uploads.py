"""Reading bytes as the playground reads an upload."""

from mazeway.files import File, parse_options
from mazeway.formats.reading import read_file


def read_upload(data, name, **options):
    return read_file(File(name, data), parse_options(options))
