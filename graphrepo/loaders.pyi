from loaders import *  # noqa: F403
