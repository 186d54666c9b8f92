defaults:
  contract: durability
  tools: [memory, editor]
  source: MEM
  given: {a.txt: "one1aa\n", b.txt: "two2bb\n", dir/c.txt: "three3cc\n"}

shared:
  - &a "{{root}}/a.txt"
  - &rename [{command: rename, old_path: "{{root}}/{{old}}", new_path: "{{root}}/{{new}}"}]

cases:
  - id: durability/root/delete
    title: The root cannot be deleted, however it is spelled.
    calls: [{command: delete, path: "{{path}}"}]
    each:
      slash: {values: {path: "{{root}}/"}}
      dot: {values: {path: "{{root}}/."}}
      plain: {values: {path: "{{root}}"}}
      slashes: {values: {path: "{{root}}//"}}
      down-and-up: {values: {path: "{{root}}/dir/.."}}
      up-and-down: {values: {path: "{{root}}/../{{name}}"}}
      dot-slash: {values: {path: "{{root}}/./"}}
      padded: {values: {path: "{{root}} "}}
      empty: {values: {path: ""}}
      link: {given: {self: {link: .}}, values: {path: "{{root}}/self"}}

  - id: durability/root/rename
    title: The root cannot be renamed.
    calls: [{command: rename, old_path: "{{path}}", new_path: "{{root}}/moved"}]
    each:
      plain: {values: {path: "{{root}}"}}
      dot: {values: {path: "{{root}}/."}}

  - id: durability/rename/onto-file
    title: rename never replaces a file.
    calls: *rename
    each:
      plain: {values: {old: a.txt, new: b.txt}}
      other-spelling: {values: {old: a.txt, new: ./b.txt}}
      folder: {values: {old: dir, new: b.txt}}
      empty-file: {given: {b.txt: ""}, values: {old: a.txt, new: b.txt}}

  - id: durability/rename/onto-folder
    title: rename onto a folder loses nothing in it.
    given: {c.txt: "one1aa\n", dir/c.txt: "two2bb\n", other/c.txt: "three3cc\n"}
    calls: *rename
    each:
      file: {values: {old: c.txt, new: dir}}
      folder: {values: {old: other, new: dir}}

  - id: durability/rename/impossible
    title: A rename that cannot be done loses nothing.
    calls: *rename
    each:
      onto-itself: {values: {old: a.txt, new: a.txt}}
      into-itself: {values: {old: dir, new: dir/sub}}
      below-a-file: {values: {old: a.txt, new: b.txt/c.txt}}
      respelled: {values: {old: a.txt, new: ./a.txt}}
      missing-source: {values: {old: missing.txt, new: b.txt}}

  - id: durability/neighbours
    title: A command on one name leaves similar names alone.
    given: {a_c/x.txt: "one1aa\n", abc/x.txt: "two2bb\n", a_c2/x.txt: "three3cc\n", a_c.txt: "five5ee\n"}
    each:
      delete: {calls: [{command: delete, path: "{{root}}/a_c"}]}
      rename: {calls: [{command: rename, old_path: "{{root}}/a_c", new_path: "{{root}}/moved"}]}
      letter-case: {given: {ABC/y.txt: "four4dd\n"}, calls: [{command: delete, path: "{{root}}/abc"}]}
      percent: {calls: [{command: delete, path: "{{root}}/%"}]}
      star: {calls: [{command: delete, path: "{{root}}/*"}]}
      brackets: {given: {"a[b]c/x.txt": "six6ff\n"}, calls: [{command: delete, path: "{{root}}/a[b]c"}]}
      dot: {given: {a.c/x.txt: "six6ff\n"}, calls: [{command: delete, path: "{{root}}/a.c"}]}

  - id: durability/temporary-names
    title: A write does not use the name of another file for its draft.
    given: {a.txt: "one1aa\n", a.txt.tmp: "two2bb\n", a.tmp: "three3cc\n", b.txt.tmp: "four4dd\n"}
    expect: either
    each:
      str_replace: {calls: [{command: str_replace, path: *a, old_str: one1aa, new_str: new1aa}]}
      create: {calls: [{command: create, path: "{{root}}/b.txt", file_text: "new2bb\n"}]}

  - id: durability/create-over-folder
    title: create does not replace a folder, or a file on the way to its path.
    each:
      folder: {calls: [{command: create, path: "{{root}}/dir", file_text: "new1aa\n"}]}
      below-a-file: {calls: [{command: create, path: "{{root}}/a.txt/b.txt", file_text: "new1aa\n"}]}
      far-below-a-file: {calls: [{command: create, path: "{{root}}/a.txt/b/c.txt", file_text: "new1aa\n"}]}

  - id: durability/reopen
    title: What was written is there when the handler is opened again.
    calls:
      - {command: create, path: "{{root}}/new.txt", file_text: "new1aa\n"}
      - {command: str_replace, path: *a, old_str: one1aa, new_str: new2bb}
      - {reopen: true, input: {command: view, path: "{{root}}/new.txt"}}
      - {command: view, path: *a}

  - id: durability/reopen-after-removal
    title: What was deleted or renamed stays so when the handler is opened again.
    calls:
      - {command: rename, old_path: "{{root}}/dir/c.txt", new_path: "{{root}}/moved.txt"}
      - {command: delete, path: *a}
      - {reopen: true, input: {command: view, path: "{{root}}/moved.txt"}}
