"""Quotes the source of an instruction, but only if the IR bears the text out, as by having the same selector."""

import re

from compilerlab.survivors.source_text import SourceText

_LONGEST_QUOTE = 44
_GOES_ON = re.compile(r"\s*(->|\)?[([]|=(?!=)|{|:)")
_KEYWORDS = frozenset({"break", "continue", "do", "else", "for", "goto", "if", "return", "switch", "while"})


def quote_message(text: SourceText, offset: int, selector: str) -> str:
    """The source of a message, in any of the forms that Objective-C has for one."""
    keyword, word = selector.partition(":")[0], text.word(offset)
    if text.char(offset) == "[":
        end = text.after_group(offset)
        if re.search(rf"[\s\])]{re.escape(keyword)}\b", text.code[offset:end]):
            if len(whole := text.quote(offset, end)) <= _LONGEST_QUOTE:
                return whole
            receiver = text.quote(offset + 1, text.end_of_chain(offset + 1))
            is_plain = 0 < len(receiver) <= _LONGEST_QUOTE // 2 and not receiver.startswith("(")
            return f"[{receiver if is_plain else '…'} {keyword}{':…' if ':' in selector else ''}]"
    capitalized = word[:1].upper() + word[1:]
    if word and text.char(offset - 1) == "." and selector in (word, f"is{capitalized}", f"set{capitalized}:"):
        end = offset + len(word)
        quote = text.quote(text.start_of_chain(end), end)
        return (quote if len(quote) <= _LONGEST_QUOTE else f"….{word}") + (" = …" if ":" in selector else "")
    if selector.endswith("Subscript:"):
        return _subscript(text, offset, selector)
    if text.char(offset) == "@" and re.match(r"(array|dictionary|number|string|value)With", selector):
        opener = text.char(offset + 1)
        if opener not in "([{":
            return text.quote(offset, offset + 1 + len(re.split(r"[^\w.-]", text.code[offset + 1 : offset + 30])[0]))
        end = text.after_group(offset + 1)
        whole = text.quote(offset, end)
        return whole if len(whole) <= _LONGEST_QUOTE else f"@{opener}…{text.char(end - 1)}"
    return ""


def _subscript(text: SourceText, offset: int, selector: str) -> str:
    """Each subscript of `a[b][c]` has the same place, so only a lone one can be told."""
    chain = text.quote(offset, text.end_of_chain(offset))
    found = re.fullmatch(r"([\w.>-]+\[[^][]*\])[^][]*", chain)
    if not found or len(found[1]) > _LONGEST_QUOTE:
        return ""
    return found[1] + (" = …" if selector.startswith("set") else "")


def quote_call(text: SourceText, offset: int, callee: str) -> str:
    """With no callee, it is a call of a block or through a pointer."""
    found = re.compile(r"[\w$.]+(?=\s*\()").match(text.code, offset)
    if not found or found[0] in _KEYWORDS:
        return ""
    if callee:
        is_same = callee == found[0] or (callee.startswith("_Z") and f"{len(found[0])}{found[0]}" in callee)
    else:
        is_same = not found[0][0].isupper()  # That is likely to be a macro.
    if not is_same:
        return ""
    start, end = text.start_of_chain(found.end()), text.after_group(text.code.index("(", found.end()))
    if not callee and "(" in text.code[end : text.end_of_chain(offset)]:  # Both calls of `f(a).g(b)` have this place.
        return ""
    whole = text.quote(start, end)
    return whole if len(whole) <= _LONGEST_QUOTE else f"{found[0]}(…)"


def quote_read(text: SourceText, offset: int) -> str:
    """The variable that is read here. All the reads of `a->b->c` have one place, and a declaration's has its name's."""
    word = text.word(offset)
    end = offset + len(word)
    if not word or word in _KEYWORDS or word.isupper() or _GOES_ON.match(text.code, end):
        return ""
    quote = text.quote(text.start_of_chain(end), end)
    return quote if len(quote) <= _LONGEST_QUOTE else ""


def quote_assigned(text: SourceText, offset: int) -> str:
    quote = text.assigned(offset)
    return quote if len(quote) <= _LONGEST_QUOTE else ""
