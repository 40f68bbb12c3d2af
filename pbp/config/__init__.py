"""The configuration file: reading it as people save it, and saying exactly what is wrong with it."""

from pbp.config.campaign import CampaignConfig
from pbp.config.loading import Config, ForumConfig, load, parse

__all__ = ["CampaignConfig", "Config", "ForumConfig", "load", "parse"]
