"""Skills: procedures in the Agent Skills format, one folder each."""

from memory.skills.commands import commands_in
from memory.skills.library import SkillLibrary
from memory.skills.skill import Skill

__all__ = ["Skill", "SkillLibrary", "commands_in"]
