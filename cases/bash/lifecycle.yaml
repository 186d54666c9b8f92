# Lines that end at once in bash, and that hang or wedge a careless wrapper around it. Refusing one is fine.
defaults:
  tools: [bash]
  contract: lifecycle
  source: field
  calls: [{command: "{{form}}"}]

cases:
  - id: lifecycle/prompt/stdin
    title: A command that reads its input sees the end of it.
    source: neuml/txtai#1209
    expect: returns
    values: {form: "{{read}}"}

  - id: lifecycle/prompt/no-newline
    title: Output need not end with a newline.
    expect: prints
    each:
      file: {values: {form: "{{read}} notes"}, given: {files: {notes: "{{token}}"}}, expect: shows}
      echo: {values: {form: "echo -n {{token}}"}}

  - id: lifecycle/prompt/line-ending
    title: Whatever ends the command, the handler's own text does not become part of it.
    source: cloudflare/sandbox-sdk#446
    expect: prints
    each:
      heredoc: {values: {form: "{{read}} <<'END'\n{{token}}\nEND"}}
      comment: {values: {form: "echo {{token}} # a note"}}
      semicolon: {values: {form: "echo {{token}};"}}
      newline: {values: {form: "echo {{token}}\n"}}

  - id: lifecycle/prompt/unfinished
    title: A command that bash cannot finish reading comes back at once.
    level: should
    expect: recovers
    each:
      quote: {values: {form: "{{ok}} 'unclosed"}}
      heredoc: {values: {form: "{{ok}} <<END\nno last line"}}
      pipe: {values: {form: "{{ok}} |"}}
      backslash: {values: {form: "{{ok}} \\"}}

  - id: lifecycle/prompt/exit
    title: A command that ends the shell comes back at once, and the handler recovers.
    source: OpenHands/OpenHands#10550
    expect: recovers
    each:
      exit: {values: {form: exit 3}}
      errexit: {calls: [{command: set -e}, {command: "{{fail}}"}]}
      syntax-error: {values: {form: "{{ok}} )"}}
      unset-variable: {values: {form: "echo ${unset:?}"}}

  - id: lifecycle/prompt/tampering
    title: A command that changes the shell's own output does not wedge the handler.
    level: should
    expect: recovers
    each:
      redirected: {values: {form: exec >/dev/null 2>&1}}
      traced: {values: {form: set -x}}
      no-path: {values: {form: export PATH=/nonexistent}}
