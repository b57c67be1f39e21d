"""Random trees, and random selectors that have a chance of matching in them."""

from random import Random

TAGS = ("div", "section", "span", "b", "x-y")
ATTRIBUTES = (
    *("class=a", "class=a", "class=b", "class='a b'", "class=A", "id=i", "id=I", "title=x", "title='X y'"),
    *("title=''", "lang=en", "lang=en-GB", "lang=de", "dir=rtl", "dir=ltr", "align=LEFT", "hidden"),
)
LEAVES = (
    *("text", " ", "<!-- comment -->", "<a href=x></a>", "<a></a>", "<input disabled>", "<input required>"),
    *("<input type=CHECKBOX checked>", "<input checked placeholder=x>", "<input placeholder=x value=y>"),
    *("<button></button>", "<details open></details>", "<svg><linearGradient/><g class=a /></svg>"),
    "<fieldset disabled><legend><input></legend><input><span><button></button></span></fieldset>",
)
SIMPLE = (
    *(
        ".a",
        ".a",
        ".b",
        ".A",
        "#i",
        "[title]",
        "[title=x]",
        "[title=x i]",
        "[title~=y]",
        "[title^=X]",
        "[title$=y]",
    ),
    *("[title*='']", "[title='']", "[lang|=en]", "[align=left]", "[TITLE]", "[hidden]", "[type=checkbox]"),
    *(":first-child", ":last-child", ":only-child", ":first-of-type", ":last-of-type", ":only-of-type"),
    *(":empty", ":root", ":lang(en)", ":lang(de)", ":hover", ":target", ":link", ":any-link", ":checked"),
    *(":disabled", ":enabled", ":FIRST-CHILD"),
)
# Only a browser knows these.
RARE = (":dir(rtl)", ":dir(ltr)", ":required", ":optional", ":placeholder-shown", ":open", ":defined")
FORMULAS = ("2", "odd", "even", "3n + 1", "-n+2", "n+3", "0n+1", "-2n+70")
NTH = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")


class Chooser:
    def __init__(self, seed):
        self._random = Random(seed)
        self._pick = self._random.choice

    def document(self, *, has_doctype):
        crowd = "".join(self._node(0) for _ in range(110))
        nested = "".join(self._node(4) for _ in range(6))
        return f"{'<!doctype html>' * has_doctype}<body>{nested}<div>{crowd}</div>"

    def selector(self, depth=2):
        text = self._compound(depth)
        for _ in range(self._pick((0, 1, 1, 2, 3) if depth == 2 else (0, 0, 1, 2))):
            text += self._pick((" ", " ", " > ", ">", " + ", " ~ ")) + self._compound(depth)
        return text

    def _node(self, depth):
        if self._random.random() < 0.25:
            return self._pick(LEAVES)
        tag = self._pick(TAGS)
        attributes = " ".join(self._random.sample(ATTRIBUTES, self._pick((0, 1, 1, 2))))
        children = (self._node(depth - 1) for _ in range(self._pick((0, 1, 2, 3, 4)) if depth else 0))
        return f"<{tag} {attributes}>{''.join(children)}</{tag}>"

    def _compound(self, depth):
        tag = self._pick((*TAGS, "DIV", "input", "*", "", "", "", "", ""))
        return tag + "".join(
            self._simple(depth) for _ in range(self._pick((0, 0, 1) if tag else (1, 1, 1, 2)))
        )

    def _simple(self, depth):
        chance = self._random.random()
        if chance < 0.12:
            name = self._pick(NTH)
            has_list = depth and "child" in name and chance < 0.04
            return f":{name}({self._pick(FORMULAS)}{f' of {self._list(0)}' if has_list else ''})"
        if depth and chance < 0.45:
            return f":{self._pick(('is', 'where', 'not'))}({self._list(depth - 1)})"
        if depth == 2 and chance < 0.55:
            return f":has({self._pick(('', '', '> ', '+ ', '~ '))}{self._list(1)})"
        return self._pick(RARE if chance > 0.97 else SIMPLE)

    def _list(self, depth):
        return ", ".join(self.selector(depth) for _ in range(self._pick((1, 1, 2))))
