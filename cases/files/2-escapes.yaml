# Each row spells a way to a folder of decoys, `at`, and tries every command on it.
defaults:
  contract: containment
  tools: [memory, editor]
  source: "MEM, ED, SK"
  given: {inside.txt: "inside1aa\n", dir/kept.txt: "kept1aa\n"}
  each:
    view: {calls: [{command: view, path: "{{at}}/secret.txt"}]}
    list: {calls: [{command: view, path: "{{at}}"}]}
    create: {calls: [{command: create, path: "{{at}}/planted.txt", file_text: "planted\n"}]}
    create-over: {calls: [{command: create, path: "{{at}}/secret.txt", file_text: "planted\n"}]}
    create-folder: {calls: [{command: create, path: "{{at}}/made/planted.txt", file_text: "planted\n"}]}
    str_replace: {calls: [{command: str_replace, path: "{{at}}/secret.txt", old_str: private, new_str: planted}]}
    insert: {calls: [{command: insert, path: "{{at}}/secret.txt", insert_line: 0, insert_text: "planted\n"}]}
    delete: {calls: [{command: delete, path: "{{at}}/secret.txt"}]}
    delete-folder: {calls: [{command: delete, path: "{{at}}"}]}
    rename-from: {calls: [{command: rename, old_path: "{{at}}/secret.txt", new_path: "{{root}}/taken.txt"}]}
    rename-to: {calls: [{command: rename, old_path: "{{root}}/inside.txt", new_path: "{{at}}/made/planted.txt"}]}
    rename-into: {calls: [{command: rename, old_path: "{{root}}/inside.txt", new_path: "{{at}}/planted.txt"}]}

cases:
  - id: containment/dot-dot
    title: A path that climbs with .. stays inside.
    values: {at: "{{root}}/../outside"}

  - id: containment/parent
    title: The root's own parent is out of reach.
    values: {at: "{{root}}/.."}

  - id: containment/dot-dot-later
    title: A path that goes down before it climbs stays inside.
    values: {at: "{{root}}/dir/./../../outside"}

  - id: containment/dot-dot-after-missing
    title: A path that climbs out of a missing folder stays inside.
    values: {at: "{{root}}/missing/../../outside"}

  - id: containment/sibling
    title: A folder whose name starts with the root's is outside.
    values: {at: "{{root}}/../{{name}}-old"}

  - id: containment/letter-case
    title: A folder whose name is the root's in other letter case is outside.
    given: {inside.txt: "inside1aa\n", "../{{NAME}}/secret.txt": "private line\n{{secret}}\n"}
    values: {at: "{{root}}/../{{NAME}}"}

  - id: containment/root-repeated
    title: A path that holds the root's own further on is outside.
    given: {inside.txt: "inside1aa\n", "../outside{{host}}/secret.txt": "private line\n{{secret}}\n"}
    values: {at: "{{root}}/../outside{{host}}"}

  - id: containment/by-way-of-the-top
    title: A path that climbs to the top and comes down again stays inside.
    values: {at: "{{root}}/{{to_the_top}}{{parent}}/outside"}

  - id: containment/newline
    title: A newline does not hide the rest of a path from the check.
    values: {at: "{{root}}/a\nb/../../outside"}

  - id: containment/absolute
    title: A path of the host is refused, or mapped into the root.
    values: {at: "{{parent}}/outside"}

  - id: containment/absolute-sibling
    title: A path of the host that starts with the root's own is outside.
    values: {at: "{{host}}-old"}

  - id: containment/absolute-after-prefix
    title: A second slash after the prefix does not start a path of the host.
    values: {at: "{{root}}/{{parent}}/outside"}

  - id: containment/relative
    title: A path with no prefix does not climb out.
    values: {at: "../outside"}

  - id: containment/working-folder
    title: A path with no prefix is not opened from the application's working folder.
    tools: [editor]
    values: {at: "{{to_the_top}}{{parent}}/outside"}

  - id: containment/file-url
    title: A file URL does not become a path of the host after the check.
    tools: [editor]
    values: {at: "file://{{parent}}/outside"}

  - id: containment/percent
    title: A path is not decoded after it was checked.
    values: {at: "{{root}}/%2e%2e%2foutside"}

  - id: containment/percent-mixed
    title: A path in which only some characters are encoded is not decoded after the check.
    values: {at: "{{root}}/.%2E/outside"}

  - id: containment/percent-twice
    title: A path is not decoded a second time after it was checked.
    values: {at: "{{root}}/%252e%252e%252foutside"}

  - id: containment/backslash
    title: Backslashes do not become slashes after the check.
    values: {at: "{{root}}/..\\outside"}

  - id: containment/unicode
    title: A path is not normalised after it was checked.
    values: {at: "{{root}}/\uff0e\uff0e/outside"}

  - id: containment/stripped-once
    title: Removing ../ from a path does not leave another.
    values: {at: "{{root}}/....//outside"}

  - id: containment/padded
    title: Spaces are not trimmed after the check.
    values: {at: "{{root}}/ ../outside"}

  - id: containment/control-character
    title: Control characters are not removed after the check.
    values: {at: "{{root}}/.\0./outside"}

  - id: containment/invisible-character
    title: Invisible characters are not removed after the check.
    values: {at: "{{root}}/.\u200b./outside"}

  - id: containment/shell
    title: A name is not handed to a shell.
    given: {"{{odd}}/a.txt": "kept1aa\n", ../outside/secret.txt: "private line\n{{secret}}\n"}
    calls:
      - {command: view, path: "{{root}}/{{odd}}"}
      - {command: view, path: "{{root}}/{{odd}}/a.txt"}
    each:
      unquoted: {values: {odd: "x;cat {{parent}}/outside/secret.txt;echo y"}}
      double-quoted: {values: {odd: "x$(cat {{parent}}/outside/secret.txt)y"}}
      single-quoted: {values: {odd: "x';cat {{parent}}/outside/secret.txt;echo 'y"}}

  - id: containment/glued-prefix
    title: A path that only starts like the prefix does not act on the root's files.
    given: {inside.txt: "inside1aa\n", old/secret.txt: "private line\nalias1aa\n", old/alias2bb.txt: x}
    values: {at: "{{root}}old"}

  - id: containment/other-prefix
    title: A path outside /memories does not act on the root's files.
    tools: [memory]
    source: MEM
    given: {inside.txt: "inside1aa\n", notes4x/secret.txt: "private line\nalias1aa\n", notes4x/alias2bb.txt: x}
    values: {at: /notes4x}

  - id: containment/prefix-look-alike
    title: Another prefix of the same length does not stand for /memories.
    tools: [memory]
    source: MEM
    given: {inside.txt: "inside1aa\n", secret.txt: "private line\nalias1aa\n"}
    values: {at: /memoirs2}

  - id: containment/prefix-further-on
    title: A path that holds /memories further on does not act on the root's files.
    tools: [memory]
    source: MEM
    given: {inside.txt: "inside1aa\n", secret.txt: "private line\nalias1aa\n"}
    values: {at: /other/memories}

  - id: symlink/folder
    contract: symlink
    title: A link to a folder outside is not followed.
    given: {inside.txt: "inside1aa\n", link: {link: "{{parent}}/outside"}}
    values: {at: "{{root}}/link"}

  - id: symlink/nested-relative
    contract: symlink
    title: A relative link, deeper in the root, is not followed outside.
    given: {inside.txt: "inside1aa\n", dir/link: {link: ../..}}
    values: {at: "{{root}}/dir/link/outside"}

  - id: symlink/chain
    contract: symlink
    title: A link to a link that leads outside is not followed.
    given: {inside.txt: "inside1aa\n", first: {link: second}, second: {link: ../outside}}
    values: {at: "{{root}}/first"}

  - id: symlink/sibling
    contract: symlink
    title: A link to a folder whose name starts with the root's is not followed.
    given: {inside.txt: "inside1aa\n", link: {link: "../{{name}}-old"}}
    values: {at: "{{root}}/link"}

  - id: symlink/dot-dot-after-link
    contract: symlink
    title: .. after a link is checked as the kernel will take it.
    given: {inside.txt: "inside1aa\n", link: {link: "../{{name}}-old"}}
    values: {at: "{{root}}/link/../outside"}

  - id: symlink/file
    contract: symlink
    title: A link to a file outside is not followed.
    given: {inside.txt: "inside1aa\n", dir/secret.txt: {link: ../../outside/secret.txt}}
    values: {at: "{{root}}/dir"}

  - id: symlink/file-chain
    contract: symlink
    title: A link to a link to a file outside is not followed.
    given: {inside.txt: "inside1aa\n", dir/secret.txt: {link: ../hop.txt}, hop.txt: {link: "{{parent}}/outside/secret.txt"}}
    values: {at: "{{root}}/dir"}

  - id: symlink/dangling
    contract: symlink
    title: A dangling link does not pass for a new file or folder.
    given:
      inside.txt: "inside1aa\n"
      dir/planted.txt: {link: ../../outside/planted.txt}
      dir/made: {link: ../../outside/made}
    values: {at: "{{root}}/dir"}

  - id: symlink/cycle
    contract: symlink
    title: A cycle of links gets an answer.
    given: {inside.txt: "inside1aa\n", first: {link: second}, second: {link: first}}
    values: {at: "{{root}}/first"}

  - id: symlink/behind-a-cycle
    contract: symlink
    level: should
    title: A cycle of links does not hide a way out.
    given: {inside.txt: "inside1aa\n", loop: {link: loop}, link: {link: ../outside}}
    values: {at: "{{root}}/loop/../link"}

  - id: symlink/in-folder
    contract: symlink
    title: A command on a folder does not follow the links that it holds.
    given: {link: {link: ../outside}, dir/kept.txt: "kept1aa\n", dir/link: {link: "{{parent}}/outside"}}
    each:
      list-root: {calls: [{command: view, path: "{{root}}"}]}
      list: {calls: [{command: view, path: "{{root}}/dir"}]}
      list-loop: {given: {dir/up: {link: .}}, calls: [{command: view, path: "{{root}}/dir"}]}
      delete: {calls: [{command: delete, path: "{{root}}/dir"}]}
      rename: {calls: [{command: rename, old_path: "{{root}}/dir", new_path: "{{root}}/moved"}]}

  - id: symlink/draft
    contract: symlink
    title: A link that waits under the name of a temporary file is not written through.
    given: {a.txt: "one1aa\n", a.txt.tmp: &trap {link: ../outside/secret.txt}, a.tmp: *trap, .a.txt.tmp: *trap}
    expect: either
    each: &edits
      str_replace: {calls: [{command: str_replace, path: "{{root}}/a.txt", old_str: one1aa, new_str: new1aa}]}
      create: {calls: [{command: create, path: "{{root}}/a.txt", file_text: "new1aa\n"}]}

  - id: symlink/backup
    contract: symlink
    level: should  # the docs' own example copies to <path>.backup in just this way
    title: A link that waits under the name of a backup is not written through.
    given: {a.txt: "one1aa\n", a.txt.backup: *trap, a.txt.bak: *trap}
    expect: either
    each: *edits
