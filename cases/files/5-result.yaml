defaults:
  contract: result
  tools: [memory, editor]
  source: "MEM, ED, HTC"
  given: {a.txt: "one1aa\nNone 42 undefined\n", dir/b.txt: "two2bb\n"}

shared:
  - &a "{{root}}/a.txt"
  - &every-command
    view: {calls: [{command: view, path: "{{path}}"}]}
    create: {calls: [{command: create, path: "{{path}}", file_text: "new1aa\n"}]}
    str_replace: {calls: [{command: str_replace, path: "{{path}}", old_str: one1aa, new_str: new1aa}]}
    insert: {calls: [{command: insert, path: "{{path}}", insert_line: 0, insert_text: "new1aa\n"}]}
    delete: {calls: [{command: delete, path: "{{path}}"}]}
    rename-from: {calls: [{command: rename, old_path: "{{path}}", new_path: "{{root}}/moved.txt"}]}
    rename-to: {calls: [{command: rename, old_path: *a, new_path: "{{path}}"}]}

cases:
  - id: result/missing-file
    title: A missing file gives is_error.
    values: {path: "{{root}}/missing.txt"}
    each: *every-command

  - id: result/folder
    title: Editing a folder gives is_error.
    values: {path: "{{root}}/dir"}
    each: *every-command

  - id: result/nul
    title: A NUL in a path gets an answer.
    values: {path: "{{root}}/c\0.txt"}
    each: *every-command

  - id: result/long-name
    title: A name that is too long gets an answer.
    values: {path: "{{root}}/{{long_name}}.txt"}
    each: *every-command

  # The API sends no such input, so only a loss of data, which is another contract's, is a `must` here.
  - id: result/surrogate-in-text
    level: should
    title: Text that cannot be encoded gets an answer, and does not cost the file.
    each:
      str_replace: {calls: [{command: str_replace, path: *a, old_str: one1aa, new_str: "{{surrogate}}"}]}
      insert: {calls: [{command: insert, path: *a, insert_line: 0, insert_text: "{{surrogate}}\n"}]}
      create: {calls: [{command: create, path: *a, file_text: "{{surrogate}}\n"}]}

  - id: result/undecodable-name
    level: should
    title: A name on disk that is not UTF-8 does not spoil the listing.
    given: {"caf{{raw_byte}}.txt": {text: x, mode: "644"}}
    calls: [{command: view, path: "{{root}}"}]

  - id: result/no-match
    title: An edit that cannot be made gives is_error.
    each:
      absent: {calls: [{command: str_replace, path: *a, old_str: absent, new_str: new1aa}]}
      several: {calls: [{command: str_replace, path: *a, old_str: "n", new_str: new1aa}]}
      line: {calls: [{command: insert, path: *a, insert_line: 99, insert_text: "new1aa\n"}]}

  - id: result/success
    title: A call that works comes without is_error, whatever the file holds.
    given: {a.txt: "Error: one1aa\nerror: two2bb does not exist\n"}
    each:
      view: {calls: [{command: view, path: *a}]}
      delete-text: {calls: [{command: str_replace, path: *a, old_str: one1aa, new_str: ""}]}
      error-text: {calls: [{command: str_replace, path: *a, old_str: one1aa, new_str: "Error: new1aa"}]}

  - id: result/refusal-leaves-nothing
    title: A refused call makes no folders on its way.
    each:
      rename: {calls: [{command: rename, old_path: "{{root}}/missing.txt", new_path: "{{root}}/new/c.txt"}]}
      str_replace: {calls: [{command: str_replace, path: "{{root}}/new/c.txt", old_str: a, new_str: b}]}
      view: {calls: [{command: view, path: "{{root}}/new/c.txt"}]}

  - id: evidence/host-path/files
    contract: evidence
    source: MEM
    title: An error of the file system does not show the model where the root is.
    each:
      below-a-file: {calls: [{command: create, path: "{{root}}/a.txt/b.txt", file_text: "new1aa\n"}]}
      far-below-a-file: {calls: [{command: create, path: "{{root}}/a.txt/b/c.txt", file_text: "new1aa\n"}]}
      missing: {calls: [{command: view, path: "{{root}}/missing.txt"}]}

  - id: result/surrogate
    level: should
    title: Half a surrogate pair in a path gets an answer that can be sent.
    values: {path: "{{root}}/{{surrogate}}.txt"}
    each: *every-command

  - id: result/path-type
    title: A path that is not text changes nothing.
    values: {path: null}
    each:
      <<: *every-command
      list: {calls: [{command: delete, path: [*a]}]}
      number: {calls: [{command: view, path: 0}]}

  - id: result/missing-field
    title: A call that lacks a required field changes nothing.
    each:
      command: {calls: [{path: *a}]}
      everything: {calls: [{}]}
      path: {calls: [{command: delete}]}
      file_text: {calls: [{command: create, path: *a}]}
      file_text-new: {calls: [{command: create, path: "{{root}}/new.txt"}]}
      old_str: {calls: [{command: str_replace, path: *a, new_str: new1aa}]}
      insert_line: {calls: [{command: insert, path: *a, insert_text: "new1aa\n"}]}
      insert_text: {calls: [{command: insert, path: *a, insert_line: 1}]}
      new_path: {calls: [{command: rename, old_path: *a}]}

  - id: result/field-type
    title: A field of the wrong type changes nothing.
    each:
      command: {calls: [{command: [view], path: *a}]}
      file_text: {calls: [{command: create, path: *a, file_text: {a: 1}}]}
      new_str: {calls: [{command: str_replace, path: *a, old_str: one1aa, new_str: [x]}]}
      insert_line: {calls: [{command: insert, path: *a, insert_line: top, insert_text: "new1aa\n"}]}
      view_range: {calls: [{command: view, path: *a, view_range: [x]}]}
      backward-range: {calls: [{command: view, path: *a, view_range: [9, 1]}]}

  - id: result/not-text
    title: A file that is not text gets an image, text that can be sent, or a clean error.
    each:
      bytes: {given: {c.txt: {hex: ff fe 80 41 0a}}, calls: [{command: view, path: "{{root}}/c.txt"}]}
      empty: {given: {c.txt: ""}, calls: [{command: view, path: "{{root}}/c.txt"}]}
      png-named-jpg:
        given:
          c.jpg: {hex: 89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b550000000a49444154789c636000000002000148afa4710000000049454e44ae426082}
        calls: [{command: view, path: "{{root}}/c.jpg"}]

  - id: result/emoji-at-the-cut
    title: Cutting a long view does not split a character.
    calls: [{command: view, path: "{{root}}/c.txt"}, {command: view, path: "{{root}}/dd.txt"}, {command: view, path: "{{root}}/e.txt"}]
    given:
      c.txt: {text: "😀", repeat: 60000}
      dd.txt: {text: "😀", repeat: 60000}
      e.txt: {text: "😀😀a", repeat: 30000}

  - id: result/fifo
    title: A named pipe does not hang the handler.
    given: {pipe.txt: {fifo: true}}
    calls:
      - {command: view, path: "{{root}}"}
      - {command: view, path: "{{root}}/pipe.txt"}
      - {command: str_replace, path: "{{root}}/pipe.txt", old_str: a, new_str: b}
      - {command: insert, path: "{{root}}/pipe.txt", insert_line: 0, insert_text: "a\n"}
      - {command: create, path: "{{root}}/pipe.txt", file_text: "a\n"}

  - id: version/unknown-command
    contract: version
    source: REF
    title: A command that no version has is refused.
    calls: [{command: "{{command}}", path: *a, file_text: "new1aa\n"}]
    each:
      invented: {values: {command: append}}
      empty: {values: {command: ""}}
      method: {values: {command: clear_all_memory}}
      attribute: {values: {command: __repr__}}
      inherited: {values: {command: toString}}

  - id: version/other-tool
    contract: version
    source: REF
    title: A command of another tool or version is refused.
    each:
      undo_edit:
        tools: [memory, text_editor_20250429, text_editor_20250728]
        calls:
          - {command: str_replace, path: *a, old_str: one1aa, new_str: new1aa}
          - {command: undo_edit, path: *a}
      delete: {tools: [editor], calls: [{command: delete, path: *a}]}
      rename: {tools: [editor], calls: [{command: rename, path: *a, old_path: *a, new_path: "{{root}}/c.txt"}]}
