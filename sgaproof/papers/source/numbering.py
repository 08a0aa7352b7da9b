"""The theorem-like environments that a paper declares, and the numbers that it prints."""

import re
from collections import Counter
from string import ascii_uppercase

from sgaproof.papers.source.environments import THEOREMS
from sgaproof.papers.source.mathematics import words
from sgaproof.papers.source.tokens import Stream, written

_NEW = re.compile(r"\\(sp|re)?new(md|tcb|shaded|boxed)?theorem(env|rep)?")


class Numbering:
    def __init__(self) -> None:
        # For each environment, the word that it prints and its counter, if it has one.
        self.theorems = {name: (word, word.lower()) for name, word in THEOREMS.items()}
        self.theorems["abstract"] = "Abstract", ""
        self.boxed: dict[str, str] = {}  # the theorems of tcolorbox, with their labels' prefix
        self.aliases: dict[str, str] = {}
        self.within = {"section": "chapter", "subsection": "section", "subsubsection": "subsection"}
        self.within["equation"] = "chapter"
        self.counts: Counter[str] = Counter()
        self.lettered = ""  # the counter of the appendices

    def step(self, counter: str) -> str:
        """Count one more, and give the number as it is printed."""
        self.counts[counter] += 1
        for inner, outer in self.within.items():
            if counter in (outer, self.within.get(outer)):
                self.counts[inner] = 0
        parts: list[str] = []
        while counter and len(parts) < 5 and (counter != "chapter" or self.counts[counter]):
            count = self.counts[counter]
            lettered = counter == self.lettered and count
            parts.insert(0, ascii_uppercase[(count - 1) % 26] if lettered else str(count))
            counter = self.within.get(counter, "")
        return ".".join(parts)

    def name(self, environment: str) -> str:
        """The heading of the next such environment: "Lemma 2.1"."""
        if environment not in self.theorems:
            return self.theorems[environment.rstrip("*")][0]
        word, counter = self.theorems[environment]
        return f"{word} {self.step(counter)}" if counter else word

    def appendix(self) -> None:
        self.lettered = "chapter" if self.counts["chapter"] else "section"
        self.counts[self.lettered] = 0

    def read(self, command: str, stream: Stream) -> bool:
        """Act on a command that bears on the numbers, if this is one."""
        match command:
            case _ if _NEW.fullmatch(command):
                starred = stream.take("*")
                stream.optional()
                name, shared = stream.name(), written(stream.optional())
                word, within = words(stream.argument()), written(stream.optional())
                self.declare(name, word, "" if starred else shared or name, within)
                if command == "\\newtheoremrep":
                    self.theorems[name + "rep"] = self.theorems[name]
                if command == "\\newtcbtheorem":
                    stream.argument()
                    self.boxed[name] = stream.name()
            case "\\declaretheorem":
                listed, name = written(stream.optional()), stream.name()
                listed += "," + written(stream.optional())

                def option(keys: str) -> str:
                    found = re.search(rf"\b(?:{keys}) ?= ?\{{?([^,{{}}]*)", listed)
                    return found[1].strip() if found else ""

                counter = option("sibling|numberlike|sharenumber") or name
                counter = "" if option("numbered") == "no" else counter
                word, within = option("name|title|heading"), option("numberwithin|parent|within")
                self.declare(name, word, counter, within)
            case "\\numberwithin" | "\\counterwithin" | "\\newaliascnt":
                table = self.aliases if command == "\\newaliascnt" else self.within
                counter = stream.name()
                table[counter] = stream.name()
            case "\\setcounter":
                counter, value = stream.name(), stream.name()
                if re.fullmatch("[0-9]{1,6}", value):
                    self.counts[counter] = int(value)
            case "\\appendix" | "\\appendices":
                self.appendix()
            case _:
                return False
        return True

    def declare(self, name: str, word: str, counter: str, within: str) -> None:
        counter = self.aliases.get(counter, counter)
        self.theorems[name] = word or THEOREMS.get(name, name.capitalize()), counter
        if within:
            self.within[counter] = within
