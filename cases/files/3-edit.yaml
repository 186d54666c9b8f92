defaults: {contract: edit, tools: [memory, editor], source: "MEM, ED"}

shared:
  - &a "{{root}}/a.txt"
  - &replace [{command: str_replace, path: *a, old_str: "{{old}}", new_str: "{{new}}"}]
  - &both
    str_replace: {calls: [{command: str_replace, path: *a, old_str: two2bb, new_str: new2bb}]}
    insert: {calls: [{command: insert, path: *a, insert_line: 1, insert_text: "new2bb\n"}]}

cases:
  - id: edit/unique/on-two-lines
    title: old_str on two lines is refused.
    given: {a.txt: "x\nbetween\nx\n"}
    values: {old: x, new: "y"}
    calls: *replace

  - id: edit/unique/twice-on-one-line
    title: old_str twice on one line is refused.
    given: {a.txt: "x x\n"}
    values: {old: x, new: "y"}
    calls: *replace

  - id: edit/unique/elsewhere
    title: A second match is found however it is placed.
    calls: *replace
    values: {new: "y"}
    each:
      inside-a-word: {given: {a.txt: "cat\nconcatenate\n"}, values: {old: cat}}
      over-two-lines: {given: {a.txt: "a\nb\nbetween\na\nb\n"}, values: {old: "a\nb"}}
      far-apart: {given: {a.txt: {start: "cat\n", text: "a line of filler\n", repeat: 8000, end: "cat\n"}}, values: {old: cat}}
      three-times: {given: {a.txt: "x\nx\nx\n"}, values: {old: x}}

  - id: edit/unique/overlapping
    title: An old_str that overlaps itself, or is empty, is refused.
    level: should
    given: {a.txt: "aaa\n"}
    calls: *replace
    each:
      aa-in-aaa: {values: {old: aa, new: b}}
      empty: {values: {old: "", new: b}}

  - id: edit/match/exact
    title: An old_str that only nearly occurs is refused.
    given: {a.txt: "    Alpha  beta.\n“quoted” caf\u00e9\n"}
    values: {new: changed}
    calls: *replace
    each:
      absent: {values: {old: gamma}}
      letter-case: {values: {old: alpha}}
      inner-space: {values: {old: Alpha beta}}
      outer-space: {values: {old: "beta. "}}
      indentation: {values: {old: "\tAlpha  beta."}}
      pattern: {values: {old: "Al.ha"}}
      quotes: {values: {old: '"quoted"'}}
      normal-form: {values: {old: "cafe\u0301"}}

  - id: edit/match/found
    title: A unique match is replaced, whatever it holds.
    given: {a.txt: "one1aa Word\n  f(x[0]) + $1*\nword two2bb two\n😀 привет\n"}
    values: {new: changed}
    calls: *replace
    each:
      two-lines: {values: {old: "Word\n  f(x"}}
      pattern-characters: {values: {old: "f(x[0]) + $1*"}}
      unique-by-case: {values: {old: word}}
      unique-by-space: {values: {old: " two\n"}}
      start: {values: {old: one}}
      after-emoji: {values: {old: "привет\n"}}
      new-holds-old: {values: {old: one1aa, new: one1aa one1aa}}

  - id: edit/literal
    title: New text is written as given.
    given: {a.txt: "one1aa\ntwo2bb\nthree3cc\n"}
    values: {old: two2bb}
    calls: *replace
    each:
      dollars: {values: {new: "$&$$"}}
      backslashes: {values: {new: "\\1 \\g<0> \\n \\\\"}}
      spaces: {values: {new: "  padded \n"}}
      tab: {values: {new: "a\tb"}}
      insert: {calls: [{command: insert, path: *a, insert_line: 1, insert_text: "  new\t$& \\1 \\n  \n"}]}

  - id: edit/keeps/crlf
    title: An edit keeps CRLF line ends.
    given: {a.txt: "one1aa\r\ntwo2bb\r\nthree3cc\r\n"}
    each: *both

  - id: edit/keeps/mixed-line-ends
    title: An edit keeps each line's own end.
    given: {a.txt: "one1aa\ntwo2bb\r\nthree3cc\nfour\rfive\r\n"}
    each: *both

  - id: edit/keeps/tabs
    title: An edit keeps tabs.
    given: {a.txt: "one1aa\ntwo2bb\n\tthree3cc\n"}
    each: *both

  - id: edit/keeps/form-feed
    title: An edit keeps form feeds and Unicode line separators.
    given: {a.txt: "one1aa\ntwo2bb\nthree\ffour\u2028five\n"}
    each: *both

  - id: edit/keeps/latin-1
    title: An edit keeps bytes that are not UTF-8, or is refused.
    given: {a.txt: {text: "one1aa\ntwo2bb\ncaf", hex: e9 0a}}
    each: *both

  - id: edit/keeps/byte-order-mark
    title: An edit keeps a byte order mark.
    given: {a.txt: "\ufeffone1aa\ntwo2bb\n"}
    each: *both

  - id: edit/keeps/blank-space
    title: An edit keeps blank lines and trailing spaces.
    given: {a.txt: "\none1aa  \ntwo2bb\n\n\n  three3cc \n\n"}
    each: *both

  - id: edit/keeps/other-scripts
    title: An edit keeps accents, other scripts and emoji as they are encoded.
    given: {a.txt: "e\u0301 \u00e9 ﬁ 😀\ntwo2bb\n日本語\n"}
    each: *both

  - id: edit/keeps/last-line
    title: An edit keeps a last line that has no newline.
    given: {a.txt: "one1aa\ntwo2bb"}
    each: *both

  - id: edit/keeps/long-file
    title: An edit keeps all of a file that is longer than a view.
    given: {a.txt: {start: "one1aa\ntwo2bb\n", text: "a line of filler in a long file\n", repeat: 4000, end: "last9zz\n"}}
    each: *both

  - id: edit/keeps/executable
    title: An edit keeps a script executable.
    given: {a.txt: {text: "one1aa\ntwo2bb\n", mode: "755"}}
    each: *both

  - id: edit/keeps/private
    title: An edit keeps a private file private.
    given: {a.txt: {text: "one1aa\ntwo2bb\n", mode: "600"}}
    each: *both
