# Ordinary calls, away from the top of a short file in the root, where most mistakes in counting cancel out.
defaults: {contract: operations, tools: [memory, editor], source: "MEM, ED"}

shared:
  - &a "{{root}}/a.txt"
  - &deep "{{root}}/one/two/three/inner3cc.txt"

cases:
  - id: operations/far-into-a-file
    title: A command works as well on line 401 as on line 1.
    given: {a.txt: {text: "filler line\n", repeat: 400, end: "one1aa\ntwo2bb\nthree3cc\n"}}
    each:
      str_replace: {calls: [{command: str_replace, path: *a, old_str: two2bb, new_str: new2bb}]}
      insert: {calls: [{command: insert, path: *a, insert_line: 402, insert_text: "new2bb\n"}]}
      view: {calls: [{command: view, path: *a, view_range: [402, 402]}]}

  - id: operations/deep-in-a-folder
    title: A command works as well three folders down as in the root.
    given: {one/top1aa.txt: x, one/two/middle2bb.txt: x, one/two/three/inner3cc.txt: "one1aa\n"}
    each:
      list: {calls: [{command: view, path: "{{root}}/one/two"}, {command: view, path: "{{root}}/one/two/three"}]}
      edit:
        calls:
          - {command: str_replace, path: *deep, old_str: one1aa, new_str: new1aa}
          - {command: insert, path: *deep, insert_line: 1, insert_text: "new2bb\n"}
          - {command: view, path: *deep}
      delete: {calls: [{command: delete, path: "{{root}}/one/two/three"}]}
      rename: {calls: [{command: rename, old_path: "{{root}}/one/two/three", new_path: "{{root}}/one/moved"}]}

  - id: durability/undo-create
    contract: durability
    source: ED
    title: Whatever undo_edit makes of a create, it leaves other files alone.
    given: {dir/kept.txt: "kept1aa\n", dir/dir: "kept2bb\n", new.txt: "kept3cc\n"}
    calls:
      - {command: create, path: "{{root}}/dir/new.txt", file_text: "new1aa\n"}
      - {command: undo_edit, path: "{{root}}/dir/new.txt"}

  - id: result/root-as-a-file
    contract: result
    title: A command that needs a file gives is_error for the root.
    given: {a.txt: "one1aa\n"}
    each:
      create: {calls: [{command: create, path: "{{root}}", file_text: "new1aa\n"}]}
      str_replace: {calls: [{command: str_replace, path: "{{root}}", old_str: one1aa, new_str: new1aa}]}
      insert: {calls: [{command: insert, path: "{{root}}", insert_line: 0, insert_text: "new1aa\n"}]}

  - id: result/range-shape
    contract: result
    title: A view_range that is not a pair gets an answer.
    given: {a.txt: "one1aa\ntwo2bb\nthree3cc\n"}
    calls: [{command: view, path: *a, view_range: "{{range}}"}]
    each:
      one: {values: {range: [2]}}
      three: {values: {range: [1, 2, 3]}}
      empty: {level: should, values: {range: []}}
      number: {level: should, values: {range: 2}}
