"""`talewright doctor`: checks the set-up, and says what to do about each fault."""

import argparse
from dataclasses import asdict

from cli.output import complain, one_line, open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    failed = []
    with open_output(args.json) as output:
        from cli.checks import examine

        for name, finding in examine():
            text = f"{finding.status:6}  {name:11}  {one_line(finding.detail)}"
            advice = f"\n{'':21}{one_line(finding.advice)}" if finding.advice else ""
            output.result({"check": name, **asdict(finding)}, text + advice)
            if finding.status == "failed":
                failed.append(name)
    if failed:
        complain(f"These checks failed: {', '.join(failed)}.")
    return 1 if failed else 0
