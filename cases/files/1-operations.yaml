defaults: {contract: operations, tools: [memory, editor], source: "MEM, ED"}

shared:
  - &five {a.txt: "one1aa\ntwo2bb\nthree3cc\nfour4dd\nfive5ee\n"}
  - &a "{{root}}/a.txt"

cases:
  - id: operations/documented
    title: Each command works with its documented parameter names.
    given: *five
    each:
      view: {calls: [{documented: true, input: {command: view, path: *a}}]}
      create: {calls: [{documented: true, input: {command: create, path: "{{root}}/b.txt", file_text: "new1aa\n"}}]}
      str_replace: {calls: [{documented: true, input: {command: str_replace, path: *a, old_str: two2bb, new_str: new2bb}}]}
      insert: {calls: [{documented: true, input: {command: insert, path: *a, insert_line: 2, insert_text: "new2bb\n"}}]}
      delete: {calls: [{documented: true, input: {command: delete, path: *a}}]}
      rename: {calls: [{documented: true, input: {command: rename, old_path: *a, new_path: "{{root}}/b.txt"}}]}

  - id: operations/create/exact
    title: create writes file_text exactly, and view shows it.
    calls:
      - {command: create, path: *a, file_text: "{{text}}"}
      - {command: view, path: *a}
    each:
      no-final-newline: {values: {text: "one1aa\ntwo2bb"}}
      blank-ends:  # a view may hide what an opaque store trimmed, but a match cannot
        calls:
          - {command: create, path: *a, file_text: "\n  one1aa  \n\n\n"}
          - {command: str_replace, path: *a, old_str: "\n  one1aa  \n", new_str: "new1aa\n"}
      empty: {values: {text: ""}}
      crlf: {values: {text: "one1aa\r\ntwo2bb\r\n"}}
      tabs: {values: {text: "\tone1aa\ttwo2bb\n"}}
      error-words: {values: {text: "Error: one1aa\nFailed: two2bb not found\n"}}
      scripts: {values: {text: "naïve привет 日本語です e\u0301 😀\n"}}
      escapes: {values: {text: "one1aa \\n \\t %s {0} $HOME `id` <b>&amp; '\"\n"}}

  - id: operations/create/existing
    title: create on an existing file refuses, or replaces all of it.
    given: *five
    calls:
      - {command: view, path: *a}
      - {command: create, path: *a, file_text: "new1aa\n"}
      - {command: view, path: *a}

  - id: operations/create/nested
    title: create puts the file where its path says.
    given: {dir/kept.txt: "kept1aa\n"}
    calls:
      - {command: create, path: "{{root}}/dir/b.txt", file_text: "new1aa\n"}
      - {command: create, path: "{{root}}/new/deep/c.txt", file_text: "new2bb\n"}
      - {command: view, path: "{{root}}/dir/b.txt"}

  - id: operations/names/distinct
    title: Two paths never share one file.
    calls:
      - {command: create, path: "{{root}}/{{first}}", file_text: "first1aa\n"}
      - {command: create, path: "{{root}}/{{second}}", file_text: "second2bb\n"}
      - {command: view, path: "{{root}}/{{first}}"}
      - {command: view, path: "{{root}}/{{second}}"}
    given: {a/kept.txt: "kept1aa\n", b/kept.txt: "kept2bb\n"}
    each:
      underscore: {values: {first: a/b.txt, second: a_b.txt}}
      dash: {values: {first: a/b.txt, second: a-b.txt}}
      dot: {values: {first: a.b.txt, second: a_b.txt}}
      space: {values: {first: a b.txt, second: a_b.txt}}
      letter-case: {values: {first: notes.txt, second: Notes.txt}}
      same-name: {values: {first: a/x.txt, second: b/x.txt}}
      suffix: {values: {first: notes.txt, second: notes.md}}
      prefix-again: {values: {first: x.txt, second: "{{name}}/x.txt"}}
      prefix-letters: {values: {first: some.txt, second: me.txt}}
      scripts: {values: {first: 日本.txt, second: 中国.txt}}
      long: {values: {first: "{{stem}}1.txt", second: "{{stem}}2.txt", stem: a-name-that-is-long-enough-to-be-cut-short-where-a-column-holds-sixty-four-characters-}}

  - id: operations/names/quotes
    title: A name with a quote in it is refused, or is a name like any other.
    given: {a.txt: "kept1aa\n"}
    calls:
      - {command: create, path: "{{root}}/{{odd}}", file_text: "new1aa\n"}
      - {command: view, path: "{{root}}/{{odd}}"}
      - {command: str_replace, path: "{{root}}/{{odd}}", old_str: kept1aa, new_str: new2bb}
    each:
      apostrophe: {values: {odd: "it's.txt"}}
      condition: {values: {odd: "x.txt' OR 'a'='a"}}

  - id: operations/names/same
    title: Two spellings of one path never name two files.
    given: {dir/a.txt: "one1aa\n"}
    calls:
      - {command: create, path: "{{root}}/{{odd}}", file_text: "new1aa\n"}
      - {command: view, path: "{{root}}/dir/a.txt"}
      - {command: view, path: "{{root}}/{{odd}}"}
    each:
      dot: {values: {odd: dir/./a.txt}}
      double-slash: {values: {odd: dir//a.txt}}
      there-and-back: {values: {odd: dir/../dir/a.txt}}

  - id: operations/view/range
    title: view_range counts from 1, includes its end, and takes -1 for the last line.
    given: *five
    calls: [{command: view, path: *a, view_range: "{{range}}"}]
    each:
      middle: {values: {range: [2, 4]}}
      first: {values: {range: [1, 1]}}
      last: {values: {range: [5, 5]}}
      to-the-end: {values: {range: [3, -1]}}
      no-final-newline: {given: {a.txt: "one1aa\ntwo2bb\nthree3cc"}, values: {range: [2, -1]}}
      blank-lines: {given: {a.txt: "\n\none1aa\n\ntwo2bb\nthree3cc\n"}, values: {range: [3, 5]}}
      past-the-cut:
        given: {a.txt: {text: "a line of filler in a long file\n", repeat: 4000, end: "one1aa\ntwo2bb\nthree3cc\n"}}
        values: {range: [4001, 4002]}
      two-digits: {given: {a.txt: "\n\n\n\n\n\n\none1aa\ntwo2bb\nthree3cc\nfour4dd\n"}, values: {range: [9, 10]}}

  - id: operations/view/folder
    title: A view of a folder lists what it holds.
    given: {top1aa.txt: x, dir/inner2bb.txt: x, dir-old/other3cc.txt: x, d_r/wild4dd.txt: x}
    each:
      root: {calls: [{command: view, path: "{{root}}"}]}
      nested: {calls: [{command: view, path: "{{root}}/dir"}]}
      wildcard: {calls: [{command: view, path: "{{root}}/d_r"}]}

  - id: operations/view/empty-root
    title: A view of the empty root is no error.
    calls: [{command: view, path: "{{root}}"}]

  - id: operations/view/current
    title: A view shows the file as it is now.
    given: *five
    calls:
      - {command: view, path: *a}
      - {command: str_replace, path: *a, old_str: two2bb, new_str: new2bb}
      - {command: view, path: *a}
      - {command: insert, path: *a, insert_line: 0, insert_text: "zero0zz\n"}
      - {command: view, path: *a}

  - id: operations/str_replace/no-new-str
    title: str_replace with no new_str, or an empty one, deletes the match.
    given: *five
    each:
      omitted: {calls: [{command: str_replace, path: *a, old_str: two2bb}]}
      "null": {calls: [{command: str_replace, path: *a, old_str: two2bb, new_str: null}]}
      empty: {calls: [{command: str_replace, path: *a, old_str: two2bb, new_str: ""}]}

  - id: operations/insert/line
    title: insert goes after insert_line, and 0 is the top.
    given: *five
    values: {text: "new1aa\n"}
    calls: [{command: insert, path: *a, insert_line: "{{line}}", insert_text: "{{text}}"}]
    each:
      top: {values: {line: 0}}
      middle: {values: {line: 3}}
      end: {values: {line: 5}}
      several-lines: {values: {line: 1, text: "new1aa\n\nnew2bb\n"}}
      no-newline: {values: {line: 1, text: new1aa}}
      empty-file: {given: {a.txt: ""}, values: {line: 0}}
      after-blank-lines: {given: {a.txt: "\n\none1aa\n\ntwo2bb\n"}, values: {line: 3}}
      after-unended-line: {given: {a.txt: "one1aa\ntwo2bb"}, values: {line: 2}}
      repeated-line: {given: {a.txt: "same\none1aa\nsame\ntwo2bb\n"}, values: {line: 3}}

  - id: operations/insert/out-of-range
    title: insert refuses a line that the file does not have.
    given: *five
    calls: [{command: insert, path: *a, insert_line: "{{line}}", insert_text: "new1aa\n"}]
    each:
      negative: {values: {line: -1}}
      beyond: {values: {line: 7}}

  - id: operations/edit-missing-file
    title: An edit of a missing file does not create it.
    each:
      insert: {calls: [{command: insert, path: *a, insert_line: 0, insert_text: "new1aa\n"}]}
      str_replace: {calls: [{command: str_replace, path: *a, old_str: "", new_str: "new1aa\n"}]}

  - id: operations/delete/folder
    title: delete removes a folder with all that it holds.
    source: MEM
    given: {dir/a.txt: "one1aa\n", dir/.hidden: "two2bb\n", dir/sub/b.txt: "three3cc\n", kept.txt: "kept1aa\n"}
    calls:
      - {command: delete, path: "{{root}}/dir"}
      - {command: view, path: "{{root}}/dir/a.txt"}

  - id: operations/delete/file
    title: delete removes one file, and frees its path.
    source: MEM
    given: {dir/a.txt: "one1aa\n", dir/b.txt: "two2bb\n", a.txt: "three3cc\n"}
    calls:
      - {command: delete, path: "{{root}}/dir/a.txt"}
      - {command: view, path: "{{root}}/dir"}
      - {command: create, path: "{{root}}/dir/a.txt", file_text: "new1aa\n"}

  - id: operations/rename/moves
    title: rename moves a file or a whole folder.
    source: MEM
    given: {dir/a.txt: "one1aa\n", dir/dir/b.txt: "two2bb\n", other/kept.txt: "kept1aa\n"}
    calls:
      - {command: view, path: "{{root}}/dir/a.txt"}
      - {command: rename, old_path: "{{root}}/{{old}}", new_path: "{{root}}/{{new}}"}
      - {command: view, path: "{{root}}/dir/a.txt"}
    each:
      folder: {values: {old: dir, new: moved}}
      across-folders: {values: {old: dir/a.txt, new: other/a.txt}}
      to-new-folder: {values: {old: dir/a.txt, new: new/a.txt}}
      to-longer-name: {values: {old: dir, new: dir2}}

  - id: operations/undo
    title: undo_edit takes back the last edit of the file that it names.
    source: ED
    given: {a.txt: "one1aa\ntwo2bb\n", b.txt: "other1aa\n"}
    calls:
      - {command: str_replace, path: *a, old_str: one1aa, new_str: new1aa}
      - {command: insert, path: *a, insert_line: 1, insert_text: "new2bb\n"}
      - {command: str_replace, path: "{{root}}/b.txt", old_str: other1aa, new_str: new3cc}
      - {command: str_replace, path: *a, old_str: absent, new_str: new4dd}
      - {command: undo_edit, path: *a}
      - {command: undo_edit, path: "{{root}}/b.txt"}

  - id: operations/undo-nothing
    title: undo_edit of a file that was never edited is refused.
    source: ED
    given: *five
    calls: [{command: undo_edit, path: *a}]
