"""What the readers of .NET's tools share."""

FRAME = r"\s+at [^\s(]++ ?\([^()]*+\)(?:\+\w+\(\))?(?: \[0x\w+\])?(?: in \S.*)?(?:<---)?$"
