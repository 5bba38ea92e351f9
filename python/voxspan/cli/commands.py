"""The list of commands. Only the one that is run is imported."""

import importlib
from typing import Any

import typer
from typer.core import TyperGroup

# Each command's module, and its function or group there.
_COMMANDS = {
    "demo": ("demo", "demo"),
    "enroll": ("enroll", "enroll"),
    "recognize": ("recognize", "recognize"),
    "listen": ("listen", "listen"),
    "microphones": ("microphone", "microphones"),
    "trajectories": ("trajectories", "trajectories"),
    "formants": ("formants", "formants"),
    "denoise": ("denoise", "denoise"),
    "experiment": ("experiment", "app"),
}


class Commands(TyperGroup):
    """A group that loads a command when it is asked for. Typer keeps the types of these methods private."""

    def list_commands(self, ctx: Any) -> list[str]:
        """The names, in the order of the help."""
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        """The command of that name. A mistyped name loads them all, for Typer to suggest the nearest."""
        holder = typer.Typer(rich_markup_mode=None)
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            module, attribute = _COMMANDS[name]
            command = getattr(importlib.import_module(f".{module}", __package__), attribute)
            if isinstance(command, typer.Typer):
                holder.add_typer(command, name=name)
            else:
                holder.command(name)(command)
        self.commands.update(typer.main.get_group(holder).commands)
        return self.commands.get(cmd_name)
