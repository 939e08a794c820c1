from tests.translation.fixtures import cache_dir, serve  # noqa: F401
