"""Each finding as one line."""


class Report:
    failed = False

    def check(self, holds: object, finding: str) -> None:
        self.failed |= not holds
        print(f"{'ok  ' if holds else 'FAIL'} {finding}", flush=True)

    def note(self, finding: str) -> None:
        print(f"     {finding}", flush=True)
