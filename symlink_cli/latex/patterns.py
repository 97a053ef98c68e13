"""Parts of regular expressions for a command's arguments."""

# Braces nest four deep, so that a failed match ends quickly.
GROUP = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
OPTION = r"(?:\s*\[[^\[\]]{0,200}\])"
